"""The rows of a suite, and how far a result is from a row's best known value."""
import argparse
import csv
import re
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from statistics import mean


@dataclass(frozen=True)
class Row:
    name: str
    family: str
    spec: Path
    data: Path
    sign: int  # 1 to minimise and -1 to maximise
    best: Fraction
    proved: bool

    def gap(self, found: Fraction | None) -> float:
        """|found - best| / max(|found|, |best|) in percent, which is 100 with no solution."""
        if found is None:
            return 100.0
        if self.sign * found <= self.sign * self.best:
            return 0.0
        return float(100 * abs(found - self.best) / max(abs(found), abs(self.best)))

    def contradictions(self, found: Fraction | None, bound: Fraction | None) -> list[str]:
        faults = []
        if self.proved and found is not None and self.sign * found < self.sign * self.best:
            faults.append("beats a proved optimum")
        if bound is not None and self.sign * bound > self.sign * self.best:
            faults.append("rules out the best known value")
        return faults


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds the public instances")
    parser.add_argument("--suite", type=Path, default=Path(__file__).with_name("suite.tsv"))
    parser.add_argument("--only", default="", help="rows whose family and name match this pattern")
    parser.add_argument("--limit", type=float, default=10, help="seconds for each run")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1, help="rows at a time")
    parser.add_argument("--seed", type=int, default=1)


def chosen_rows(options: argparse.Namespace) -> list[Row]:
    """The rows that the options select. Exits if there are none, or if an instance is missing."""
    with options.suite.open() as file:
        lines = [line for line in csv.DictReader(file, delimiter="\t")
                 if re.search(options.only, f"{line['family']} {line['row']}")]
    if not lines:
        raise SystemExit(f"no row of {options.suite} matches '{options.only}'")
    missing = [f"{options.data / line['data']} is missing; it is {line['origin']} on GitHub"
               for line in lines if not (options.data / line["data"]).is_file()]
    if missing:
        raise SystemExit("\n".join(missing))
    return [Row(line["row"], line["family"], options.suite.parent / line["spec"], options.data / line["data"],
                1 if line["sense"] == "min" else -1, Fraction(line["best"]), line["proved"] == "yes") for line in lines]


def value_text(value: Fraction | None) -> str:
    return "none" if value is None else f"{float(value):.10g}"


def by_family(rows: list[Row], gaps: list[float]) -> dict[str, list[float]]:
    families: dict[str, list[float]] = defaultdict(list)
    for row, gap in zip(rows, gaps):
        families[row.family].append(gap)
    return families


def summary(families: dict[str, list[float]], faults: list[str]) -> str:
    return "; ".join([f"{name} {mean(gaps):.1f}% (worst {max(gaps):.1f}%)" for name, gaps in families.items()] + faults)
