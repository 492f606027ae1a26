#!/usr/bin/env python3
"""Rerun suites without each subsolver and each rewrite, and report what each one earns.

On a row that is solved, the cost of a run is its time. On a row of a suite with a `best` column, it is the gap
to that value when time is up. A technique earns on a row if the cost is a tenth higher without it. A subsolver
is only left out of the rows in which it did real work.
"""
import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from peers import btlang_answer
from solvers import HERE, Row, read_suite
from timing import closing_line, run_once

EARNS = 1.1
LEAST_SHARE = 0.03
LONGEST_RATIO = 3  # A run without a technique is cut off at this many times the usual one.
# Added to every cost, so that noise in a very short run or a very small gap is no gain.
SLACK_SECONDS = 0.005
SLACK_GAP = 0.02


@dataclass(frozen=True)
class Case:
    row: Row
    folder: Path

    def arguments(self) -> list[str]:
        if "best" in self.row:
            return [str(self.folder / self.row["spec"]), "-D", f"text=@{self.folder / 'data' / self.row['data']}"]
        return [str(self.folder / "specs" / f"{self.row['model']}.bt"), "--data", str(self.folder / "data" / f"{self.row['row']}.json")]


@dataclass(frozen=True)
class Result:
    cost: float
    subsolvers: list[dict[str, Any]]


def measure(options: argparse.Namespace, case: Case, without: list[str], limit: float) -> Result:
    command = [str(options.build / "btlang"), *case.arguments(), "--json", "--stats", "-j", "1", "-t", f"{limit:.3f}"]
    run = run_once(command + [word for name in without for word in ("--without", name)], limit + 10)
    closing: dict[str, Any] = closing_line(run.output)
    subsolvers = closing.get("stats", {}).get("subsolvers", [])
    if "best" not in case.row:
        answer = btlang_answer(run.output, case.row["goal"])
        if answer != case.row["answer"] and closing.get("status") != "stopped":
            sys.exit(f"{case.row['row']} without {without}: {answer}, expected {case.row['answer']}")
        return Result(run.seconds + SLACK_SECONDS, subsolvers)
    if "objective" not in closing:
        return Result(1 + SLACK_GAP, subsolvers)
    found, best = float(closing["objective"]), float(case.row["best"])
    return Result(abs(found - best) / max(abs(found), abs(best), 1) + SLACK_GAP, subsolvers)


def rewrites(build: Path) -> list[str]:
    """The names that `--without` takes and `--only` does not, from their error messages."""
    def names(option: str) -> list[str]:
        message = subprocess.run([build / "btlang", option, "?"], capture_output=True, text=True, check=False).stderr
        return message.split("one of ")[1].split(", not ")[0].split(", ")
    subsolvers = names("--only")
    return [name for name in names("--without") if name not in subsolvers]


def at_work(usual: Result) -> Iterator[str]:
    """Lex-leader adds its clauses in very little work, and finds nothing itself."""
    for each in usual.subsolvers:
        if each["share"] >= LEAST_SHARE or each["proofs"] or each["name"] == "lex-leader" or (each["solutions"] and ":" in each["name"]):
            yield each["name"]


def ablate(options: argparse.Namespace, case: Case, always: list[str]) -> dict[str, float]:
    """The cost without each technique, over the usual cost."""
    is_gap = "best" in case.row
    usual = measure(options, case, [], options.gap_limit if is_gap else options.limit)
    limit = options.gap_limit if is_gap else min(LONGEST_RATIO * usual.cost, options.limit)
    names = [name for name in [*at_work(usual), *always] if re.search(options.techniques, name)]
    ratios = {name: measure(options, case, [name], limit).cost / usual.cost for name in names}
    print(f"{case.row['row']:26}{usual.cost:7.3f}  " + "  ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items()), flush=True)
    return ratios


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds btlang")
    parser.add_argument("--suite", type=Path, action="append", help="may be repeated (default: suite.tsv and more.tsv)")
    parser.add_argument("--only", default="", help="rows whose family and name match this pattern")
    parser.add_argument("--techniques", default="", help="subsolvers and rewrites whose name matches this pattern")
    parser.add_argument("--no-rewrites", action="store_true")
    parser.add_argument("--limit", type=float, default=10, help="the most seconds for a row that is to be solved")
    parser.add_argument("--gap-limit", type=float, default=10, help="seconds for a row whose gap is measured")
    parser.add_argument("--jobs", type=int, default=1, help="rows at a time")
    options = parser.parse_args()
    cases = [Case(row, suite.parent) for suite in options.suite or [HERE / "suite.tsv", HERE / "more.tsv"]
             for row in read_suite(suite) if re.search(options.only, f"{row['family']} {row['row']}")]
    always = [] if options.no_rewrites else rewrites(options.build)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda case: ablate(options, case, always), cases))
    print(f"\n{'without':18}{'rows':>5}{'mean':>6}  the rows on which it earns")
    for name in sorted({name for ratios in results for name in ratios}):
        rows = sorted(((ratios[name], case.row["row"]) for case, ratios in zip(cases, results) if name in ratios), reverse=True)
        earning = ", ".join(f"{row} {ratio:.1f}" for ratio, row in rows if ratio >= EARNS)
        print(f"{name:18}{len(rows):5}{geometric_mean(ratio for ratio, _ in rows):6.2f}  {earning or 'none'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
