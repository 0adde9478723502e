// Asks for the page again once there is a newer graph, but never while the visitor is in the middle of something.
const OPEN = '[role="dialog"], [role="listbox"], details[open] [data-testid="stForm"]';
const visitor = (window.stormchainVisitor ??= watch());

function watch() {
  const state = { typing: false, pressing: false };
  const on = (name, change) => document.addEventListener(name, change, true);
  on("input", (event) => (state.typing = event.target.matches("textarea, [type=text], [type=number], [type=search]")));
  on("focusout", () => (state.typing = false));
  on("keydown", (event) => event.key === "Enter" && event.target.matches("input") && (state.typing = false));
  on("pointerdown", () => (state.pressing = true));
  for (const name of ["pointerup", "pointercancel"]) on(name, () => (state.pressing = false));
  return state;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const button = parentElement.querySelector("button");
  const busy = visitor.typing || visitor.pressing || document.querySelector(OPEN) || String(document.getSelection());
  const waits = data.held || busy || document.hidden;
  button.textContent = data.title;
  button.hidden = !(data.stale && waits);
  button.onclick = () => setTriggerValue("refresh", true);
  if (data.stale && data.rested && !waits) button.onclick();
}
