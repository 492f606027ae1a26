#!/usr/bin/env python3
"""Run btlang and each peer for 10 s, on one thread, on problems too large to finish.

Prints how soon each has a solution, and the best value at the end; lower is better. A peer starts from
FlatZinc made beforehand. Fails if btlang's first solution takes over a second, or a peer's value is better.
"""
import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from threading import Timer

import instances
from solvers import HERE, PEERS, installed_solvers, report_missing_peers
from timing import closing_line, run_once

FIRST_SOLUTION_SECONDS = 1
GRACE_SECONDS = 2


@dataclass(frozen=True)
class Problem:
    name: str
    spec: Path
    spec_data: instances.Data
    minizinc_data: instances.Data


def problems(seed: int) -> list[Problem]:
    shop, tour = instances.job_shop(random.Random(seed), 50, 20), instances.tsp(random.Random(seed), 200)
    return [
        Problem("job_shop", HERE / "specs" / "job_shop.bt", shop, shop),
        Problem("tsp", HERE / "specs" / "tsp.bt", tour, tour),
        Problem("roster", HERE.parents[1] / "examples" / "roster.bt", *instances.roster(random.Random(seed), 30, 28, 300)),
    ]


@dataclass
class Outcome:
    first: float | None = None
    value: int | None = None

    def __str__(self) -> str:
        return "no solution" if self.value is None else f"{self.value:8}   first by {self.first:.2f} s"


def run_peer(command: list[str], limit: float) -> Outcome:
    """Reads the solutions as they come, until the limit."""
    outcome = Outcome()
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        watchdog = Timer(limit + GRACE_SECONDS, process.kill)
        watchdog.start()
        for line in process.stdout or []:
            if found := re.search(r"= (-?\d+);", line):
                outcome = Outcome(outcome.first or time.perf_counter() - start, int(found[1]))
        watchdog.cancel()
    if outcome.value is None and time.perf_counter() - start < limit / 2:
        raise SystemExit(f"gave up early, so the race would be unfair: {' '.join(command)}")
    return outcome


def run_btlang(command: list[str], limit: float) -> Outcome:
    """An optimisation prints only its best, so the first solution is timed by runs with growing limits."""
    def value_after(seconds: float) -> tuple[float, int | None]:
        result = run_once([*command, "--json", "-j", "1", "-t", str(seconds)], seconds + GRACE_SECONDS)
        objective = closing_line(result.output).get("objective")
        return result.seconds, objective if isinstance(objective, int) else None

    tries = (value_after(seconds) for seconds in (0.05, 0.1, 0.2, 0.4, 0.8, 2, 5))
    return Outcome(next((seconds for seconds, value in tries if value is not None), limit), value_after(limit)[1])


def shortfall(ours: Outcome, theirs: list[Outcome]) -> str:
    if ours.first is None or ours.value is None or ours.first > FIRST_SOLUTION_SECONDS:
        return f"no solution within {FIRST_SOLUTION_SECONDS} s"
    return "a peer does better" if any(peer.value is not None and peer.value < ours.value for peer in theirs) else ""


def race(problem: Problem, options: argparse.Namespace, work: Path) -> bool:
    solvers = installed_solvers(options.build)
    spec_data, data = work / f"{problem.name}_large.json", work / f"{problem.name}_large.minizinc.json"
    instances.write(spec_data, problem.spec_data)
    instances.write(data, problem.minizinc_data)
    theirs = []
    for peer in PEERS:
        name, *flags = peer.split()
        if name not in solvers or not re.search(options.peers, peer):
            continue
        target = work / f"{problem.name}_large.{name}.fzn"
        if solvers[name].flatten_for_timing([HERE / "minizinc" / f"{problem.name}.mzn", data], target, "best"):
            flags += ["-a", "-t", str(int(1000 * options.limit))]
            theirs.append(run_peer(solvers[name].command(target, flags), options.limit))
            print(f"{problem.name:10}{peer:20}{theirs[-1]}", flush=True)
        else:
            print(f"{problem.name:10}{peer:20}MiniZinc cannot flatten the model for it", flush=True)
    if options.peers_only:
        return True
    ours = run_btlang([str(options.build / "btlang"), str(problem.spec), "--data", str(spec_data)], options.limit)
    print(f"{problem.name:10}{'btlang':20}{ours}   {shortfall(ours, theirs)}".rstrip(), flush=True)
    return not shortfall(ours, theirs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds btlang")
    parser.add_argument("--only", default="", help="problems whose name matches this pattern")
    parser.add_argument("--peers", default="", help="peers that match this pattern")
    parser.add_argument("--peers-only", action="store_true")
    parser.add_argument("--limit", type=float, default=10, help="seconds")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder to leave the instances in")
    options = parser.parse_args()
    report_missing_peers(installed_solvers(options.build))
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        met = [race(each, options, work) for each in problems(options.seed) if re.search(options.only, each.name)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
