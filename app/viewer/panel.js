// Shows HTML that app/markup.py has escaped, reports clicks, and lights up the links of the node under the pointer.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".blocks");
  if (root.shown !== data.html) {
    const before = [...root.querySelectorAll("details")].map((details) => [details.open, details.textContent]);
    root.innerHTML = root.shown = data.html;
    // What the visitor has unfolded stays so: a post by its text, and a list whose items have changed by its place.
    const after = [...root.querySelectorAll("details")];
    before.forEach(([open, text], at) => {
      const same = after.find((details) => details.textContent === text);
      if (open && (same || (after.length === before.length && !after[at].closest("blockquote")))) (same ?? after[at]).open = true;
    });
  }

  root.onclick = (event) => {
    const picked = event.target.closest("[data-pick]");
    if (picked && !event.target.closest("a[href]")) setTriggerValue("pick", picked.dataset.pick);
  };
  root.onkeydown = (event) => event.key === "Enter" && root.onclick(event);

  root.onmouseleave = root.onmouseover = (event) => {
    for (const element of root.querySelectorAll(".lit, .tracing")) element.classList.remove("lit", "tracing");
    const node = event.target.closest("[data-node]");
    if (!node) return;
    const chart = node.closest("svg"), near = new Set([node.dataset.node]);
    chart.classList.add("tracing");
    for (const link of chart.querySelectorAll(`[data-ends~="${CSS.escape(node.dataset.node)}"]`)) {
      link.classList.add("lit");
      link.dataset.ends.split(" ").forEach((end) => near.add(end));
    }
    for (const other of chart.querySelectorAll("[data-node]")) other.classList.toggle("lit", near.has(other.dataset.node));
  };
}
