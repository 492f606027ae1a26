#!/usr/bin/env python3
"""Time every feature on a small input, a usual one and ten times that, on one thread, start to exit.

Each row gives seconds and peak megabytes, and the fastest peer where one does the same job. The run fails on a
wrong answer, and on time or memory that grows faster than the job. A ratio above 1 means that btlang is faster.
"""
import argparse
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from solvers import installed_solvers
from sweep_bench import Bench, Command, Feature
from sweep_features import FEATURES
from timing import run_once

# Short runs are repeated for this long, and the best counts.
REPEAT_SECONDS = 0.15
# Caches make large inputs somewhat dearer per item, and the small amounts here are noise.
TOLERANCE = 1.8
NOISE_SECONDS = 0.002
NOISE_MEGABYTES = 0.7


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    fault: str


def measure(command: Command, limit: float, scratch: Path) -> Cost:
    # GNU time forks the command, because the kernel would add this process's memory to that of its own child.
    report = scratch / "peak"
    watched = ["time", "-q", "-f", "%M", "-o", str(report), "timeout", "-s", "KILL", str(limit), *command.words]
    first = run_once(watched, limit + 1, command.stdin)
    megabytes = int(report.read_text()) / 1024
    if first.seconds >= limit:
        return Cost(limit, megabytes, "cut off")
    times = [first.seconds]
    while sum(times) < REPEAT_SECONDS and len(times) < 9:
        times.append(run_once(command.words, limit, command.stdin).seconds)
    try:
        is_right = command.is_right(first.output)
    except (LookupError, ValueError):
        is_right = False
    return Cost(min(times), megabytes, "" if is_right else "wrong answer")


def beside(ours: Cost, peers: dict[str, Cost]) -> str:
    name, best = min(peers.items(), key=lambda entry: (entry[1].fault == "wrong answer", entry[1].seconds))
    if best.fault == "wrong answer":
        return f"   {name} failed"
    return f"   {name:18}{best.seconds:7.3f} s{best.megabytes:6.0f} MB{best.seconds / ours.seconds:8.1f}x {best.fault}"


def outgrows(amounts: list[float], growth: float, noise: float) -> bool:
    """Takes the small input's amount as fixed, and expects the rest to grow with the work."""
    small, usual, large = amounts
    return large - small > TOLERANCE * growth * (max(usual - small, 0) + noise)


def growth_faults(feature: Feature, work: list[int], costs: list[Cost]) -> Iterator[str]:
    (_, usual, large), growth = costs, work[2] / work[1]
    if outgrows([cost.seconds for cost in costs], growth, NOISE_SECONDS):
        yield f"{large.seconds / usual.seconds:.0f}x the time for {growth:.0f}x the work"
    if outgrows([cost.megabytes for cost in costs], 1 if feature.streams else growth, NOISE_MEGABYTES):
        yield f"{large.megabytes / usual.megabytes:.1f}x the memory for {growth:.0f}x the work"


def sweep(feature: Feature, bench: Bench, options: argparse.Namespace) -> Iterator[str]:
    """Prints a row for each size, and gives the faults."""
    work, costs = [], []
    for size in feature.sizes:
        bench.rng = random.Random(f"{options.seed} {feature.name} {size}")
        job = feature.make(bench, size)
        ours = measure(job.ours, options.limit, bench.scratch)
        row = f"{feature.name:17}{job.work:10,} {feature.unit:12}{ours.seconds:7.3f} s{ours.megabytes:7.1f} MB"
        if options.peers == "all" or (options.peers == "usual" and size != feature.sizes[-1]):
            present = (peer for peer in job.peers() if shutil.which(peer.words[0]))
            if peers := {peer.name: measure(peer, options.limit, bench.scratch) for peer in present}:
                row += beside(ours, peers)
        print(f"{row} {ours.fault}".rstrip(), flush=True)
        if options.show:
            print("   ", *job.ours.words)
        if ours.fault:
            yield f"{ours.fault} at {job.work:,} {feature.unit}"
            return
        work.append(job.work)
        costs.append(ours)
    yield from growth_faults(feature, work, costs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds btlang")
    parser.add_argument("--only", default="", help="features whose name matches this pattern")
    parser.add_argument("--peers", choices=["none", "usual", "all"], default="usual", help="the sizes to run peers up to")
    parser.add_argument("--limit", type=float, default=10, help="seconds for each run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder to leave the inputs in")
    parser.add_argument("--show", action="store_true", help="print btlang's commands too")
    options = parser.parse_args()
    if not shutil.which("time"):
        raise SystemExit("measuring memory needs GNU time, which is Debian's package `time`")
    features = [feature for feature in FEATURES if re.search(options.only, feature.name)]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build, options.keep or Path(scratch), installed_solvers(options.build))
        bench.scratch.mkdir(exist_ok=True)
        faults = [f"{each.name}: {fault}" for each in features for fault in sweep(each, bench, options)]
    print("\n".join(faults) or f"{len(features)} features, no fault")
    return int(bool(faults) or not features)


if __name__ == "__main__":
    sys.exit(main())
