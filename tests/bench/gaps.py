#!/usr/bin/env python3
"""How far btlang ends from the best known value on public instances at real size, from plain specs.

The gap is |found - best| / max(|found|, |best|), so it runs from 0 to 100%, and no solution is 100%.
A value better than a proved optimum, or a bound beyond the best known value, fails the run.
"""
import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from statistics import mean
from threading import Timer

from real_size.suites import Row, add_options, by_family, chosen_rows, summary, value_text
from timing import closing_line

GRACE_SECONDS = 30  # A run that outlasts its limit by this much is killed.


@dataclass(frozen=True)
class Outcome:
    status: object  # None after an error or a crash
    found: Fraction | None
    bound: Fraction | None
    seconds: float
    megabytes: int


def solve(options: argparse.Namespace, row: Row, limit: float) -> Outcome:
    command = [str(options.build / "btlang"), str(row.spec), "-D", f"text=@{row.data}", "--json",
               "-t", str(limit), "-j", str(options.threads), "--seed", str(options.seed)]
    with tempfile.TemporaryFile("w+") as sink:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=sink, stderr=subprocess.DEVNULL)
        watchdog = Timer(limit + GRACE_SECONDS, process.kill)
        watchdog.start()
        _, process.returncode, usage = os.wait4(process.pid, 0)  # Only wait4 gives this one child's peak memory.
        seconds = time.perf_counter() - start
        watchdog.cancel()
        sink.seek(0)
        closing = closing_line(sink.read())
    found, bound = (None if closing.get(key) is None else Fraction(str(closing[key])) for key in ("objective", "bound"))
    return Outcome(closing.get("status"), found, bound, seconds, usage.ru_maxrss // 1024)


def first_solution_seconds(options: argparse.Namespace, row: Row) -> float | None:
    """An optimisation prints only its best, so the first solution is timed by runs with growing limits."""
    outcomes = (solve(options, row, options.first / part) for part in (16, 4, 1))
    return next((outcome.seconds for outcome in outcomes if outcome.found is not None), None)


def measure(options: argparse.Namespace, row: Row) -> tuple[float, list[str]]:
    """The row's gap in percent, and its faults."""
    outcome = solve(options, row, options.limit)
    faults = row.contradictions(outcome.found, outcome.found if outcome.status == "optimal" else outcome.bound)
    if outcome.status is None:
        faults.append("ended without an answer")
    if outcome.status == "unsatisfiable":
        faults.append("rules out every solution")
    if outcome.seconds > options.limit + 1:
        faults.append(f"ran {outcome.seconds - options.limit:.0f} s past its limit")
    if options.megabytes and outcome.megabytes > options.megabytes:
        faults.append(f"took over {options.megabytes} MB")
    first_text = ""
    if options.first:
        first = first_solution_seconds(options, row)
        if first is None:
            faults.append(f"has no solution within {options.first:g} s")
        else:
            first_text = f"first by {first:.2f} s  "
    gap = row.gap(outcome.found)
    print(f"{row.family:11}{row.name:28} best {value_text(row.best):>10}  found {value_text(outcome.found):>10}  "
          f"gap {gap:5.1f}%  bound {value_text(outcome.bound):>10}  {outcome.megabytes:5} MB  "
          f"{first_text}{'; '.join(faults)}".rstrip(), flush=True)
    return gap, [f"{row.name} {fault}" for fault in faults]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds btlang")
    add_options(parser)
    parser.add_argument("--need", type=float, default=100, help="fail if a family's mean gap is higher")
    parser.add_argument("--first", type=float, metavar="SECONDS",
                        help="also time each row's first solution, and fail if it does not come within this limit")
    parser.add_argument("--megabytes", type=int, help="fail if a row takes more memory")
    options = parser.parse_args()
    rows = chosen_rows(options)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda row: measure(options, row), rows))
    families = by_family(rows, [gap for gap, _ in results])
    faults = [fault for _, some in results for fault in some]
    print(summary(families, faults))
    return int(bool(faults) or any(mean(gaps) > options.need for gaps in families.values()))


if __name__ == "__main__":
    sys.exit(main())
