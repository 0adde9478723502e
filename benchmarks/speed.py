"""Time every feature on distinct texts made from CORPUS, and print the table of docs/speed.md.

It needs the `train` and `dev` extras, and chromium. It fails if a feature fails or misses its target.
"""

import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from features import ADD, ADDED, BUILD, EDITS, EXTRACT, PAGE_SECONDS, PARTS, QUICK, Feature, Input
from table import Table, Target
from timing import FailedError, Timed, call

LARGE = 3_000_000  # characters
REPEATS = 3
REPEATED_UNDER, HEADLINES_REPEATED_UNDER = 1, 30  # seconds

# The targets for speed are set at 10,000 posts, and those for growth at 100,000.
TIMES_THE_BASELINE = {BUILD: Target("30", least=30), EXTRACT: Target("40", least=40)}
GROWTH, MEMORY = Target("at most 11", under=11), Target("under 2,000", under=2000)
ADDING, ADOPTING = Target("under 2%", under=0.02), Target("under 20%", under=0.2)
SECONDS = dict.fromkeys(QUICK, Target("under 1 s", under=1))
SECONDS[PARTS["pages"][0]] = Target(f"under {PAGE_SECONDS} s", under=PAGE_SECONDS)


class Run:
    def __init__(self, inputs: list[Input]) -> None:
        self.inputs, self.table = inputs, Table([each.name for each in inputs])
        self._baseline: float | None = None
        self._builds: dict[tuple[str, int], float] = {}

    def baselines(self) -> None:
        small = [each for each in self.inputs if each.characters < LARGE] or self.inputs
        for n, each in enumerate({each.kind: each for each in small}.values()):  # the largest of each kind
            try:
                if n == 0:
                    paper, _ = call("baselines", "papers_model", each.file)
                    self._baseline = paper["pytorch"]
                    self._rate("The baseline: the paper's model in PyTorch", each, paper["pytorch"])
                    self._rate("The paper's network in int8 ONNX", each, paper["onnx"])
                self._rate("The shipped network alone", each, call("baselines", "shipped_model", each.file)[0])
            except FailedError as error:
                self.table.fail("Baselines", each.name, error)

    def measure(self, feature: Feature, each: Input) -> None:
        is_headline = feature in (BUILD, EXTRACT, ADD) and each.kind == "posts"
        try:
            runs = [feature.measure(each)]
            if runs[0].seconds < (HEADLINES_REPEATED_UNDER if is_headline else REPEATED_UNDER):
                runs += [feature.measure(each) for _ in range(REPEATS - 1)]
        except Exception as error:  # whatever goes wrong with one cell, the others are still wanted
            self.table.fail(feature.name, each.name, error)
            return
        median = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
        timed = median._replace(megabytes=max(run.megabytes for run in runs))
        cell = f"{timed.seconds:.{2 if timed.seconds < 10 else 1}f} s, {timed.megabytes:,.0f} MB"
        self.table.judge(feature.name, each.name, cell, timed.seconds, SECONDS.get(feature))
        self._derive(feature, each, timed)

    def _derive(self, feature: Feature, each: Input, timed: Timed) -> None:
        """The rows that follow from a time."""

        def judge(measure: str, value: float, shape: str, target: Target | None = None, at: int = 100_000) -> None:
            held = target if (each.kind, each.count) == ("posts", at) else None
            self.table.judge(f"{feature.name}, {measure}", each.name, format(value, shape), value, held)

        if feature in TIMES_THE_BASELINE and self._baseline:
            times = each.characters / timed.seconds / self._baseline
            judge("× the baseline", times, ".1f", TIMES_THE_BASELINE[feature], at=10_000)
        if feature is BUILD:
            self._builds[each.kind, each.count] = timed.seconds
            if each.characters > LARGE:
                judge("peak MB", timed.megabytes, ",.0f", MEMORY)
            if tenth := self._builds.get((each.kind, each.count // 10)):
                judge("× a tenth as many", timed.seconds / tenth, ".1f", GROWTH)
            if timed.serial_share:
                judge("serial share", timed.serial_share, ".0%")
        if whole := self._builds.get((each.kind, each.count)):
            if feature is ADD:
                judge("share of the build", timed.seconds / whole, ".1%", ADDING)
            if feature in EDITS:
                judge("share of the build", timed.seconds / whole, ".0%", ADOPTING, at=10_000)

    def _rate(self, row: str, each: Input, characters_a_second: float) -> None:
        times = f", {characters_a_second / self._baseline:.1f} ×" if self._baseline else ""
        self.table.put(f"{row}, characters a second", each.name, f"{characters_a_second:,.0f}{times}")


def _sizes(_context: click.Context, _option: click.Parameter, sizes: str) -> list[int]:
    return sorted({click.IntRange(1)(size) for size in sizes.split(",") if size})


@click.command(help=__doc__)
@click.argument("corpus", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--posts", default="100,10000,100000", show_default=True, callback=_sizes, help="Sizes, or '' for none.")
@click.option("--articles", default="100,500", show_default=True, callback=_sizes, help="Sizes, or '' for none.")
@click.option("--part", "parts", multiple=True, type=click.Choice(["baselines", *PARTS]), help="The default is all.")
@click.option("--everything", is_flag=True, help="Run the slow features on the largest inputs too.")
@click.option("--keep", type=click.Path(path_type=Path), help="A folder whose workspaces serve later runs' parts.")
def main(
    corpus: tuple[str, ...],
    posts: list[int],
    articles: list[int],
    parts: tuple[str, ...],
    everything: bool,
    keep: Path | None,
) -> None:
    with ExitStack() as stack:
        folder = keep or Path(stack.enter_context(TemporaryDirectory()))
        sizes = [*(("posts", count) for count in posts), *(("articles", count) for count in articles)]
        run = Run([Input(kind, count, folder / f"{kind}-{count}") for kind, count in sizes])
        stack.callback(print, run.table)  # also what an interrupted run has measured
        _write(corpus, run)
        if not parts or "baselines" in parts:
            run.baselines()
        for features in (features for part, features in PARTS.items() if not parts or part in parts):
            for feature in features:
                for each in run.inputs:
                    if everything or not feature.slow or each.characters < LARGE:
                        run.measure(feature, each)
    sys.exit("\n".join(run.table.faults) or 0)


def _write(corpus: tuple[str, ...], run: Run) -> None:
    for each in run.inputs:
        each.folder.mkdir(parents=True, exist_ok=True)
        characters, _ = call("distinct", "write", corpus, each.file, each.count, each.kind, each.more, ADDED)
        each.characters = characters
        run.table.put("Characters", each.name, f"{characters:,}")


if __name__ == "__main__":
    main()
