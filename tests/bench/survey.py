#!/usr/bin/env python3
"""Run the smallest instance of many public MiniZinc models through btlang and Chuffed, and compare.

btlang's last solution goes back to MiniZinc as data, or as constraints where the model cannot take data,
and its status and optimum are held against Chuffed's. FlatZinc and results stay in the work folder, so a
run that is cut short goes on where it was.
Exits with 1 on a fault, and with 3 while runs remain.
"""
import argparse
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

from solvers import HERE, Row, Solver, installed_solvers, public_files, read_suite

OUTPUT_AS_DATA = ["--output-mode", "dzn", "--output-objective"]
PEER_SECONDS = 10
GRACE_SECONDS = 3
CHECK_SECONDS = 20
FINISHED = ("solved", "optimal", "unsatisfiable")


@dataclass
class Result:
    status: str  # One of FINISHED, "unproved" or "unknown".
    seconds: float
    objective: int | None
    fault: str = ""
    checked_as_constraints: bool = False

    def __str__(self) -> str:
        return f"{self.status:14}{'' if self.objective is None else self.objective:>12}{self.seconds:7.2f} s"


def last_solution(output: str) -> str | None:
    solutions = output.split("----------\n")[:-1]
    return solutions[-1] if solutions else None


def objective_in(solution: str) -> int | None:
    found = re.search(r"^_objective = (-?\d+);", solution, flags=re.M)
    return int(found[1]) if found else None


def direction(flatzinc: Path) -> int:
    """1 to minimize, -1 to maximize, 0 to satisfy."""
    goal = re.findall(r"(minimize|maximize) \S+;\s*$", flatzinc.read_text(errors="replace")[-200:])
    return 0 if not goal else 1 if goal[0] == "minimize" else -1


def status_of(output: str, optimising: bool) -> str:
    if "=====UNSATISFIABLE" in output:
        return "unsatisfiable"
    if last_solution(output) is None:
        return "unknown"
    return "solved" if not optimising else "optimal" if "==========" in output else "unproved"


def contradicts(claim: Result, other: Result, sign: int) -> bool:
    """Whether `other` has a solution that `claim` rules out."""
    if claim.status == "unsatisfiable":
        return other.status in ("solved", "optimal", "unproved")
    if claim.status != "optimal" or claim.objective is None or other.objective is None:
        return False
    return sign * other.objective < sign * claim.objective


class Survey:
    def __init__(self, options: argparse.Namespace) -> None:
        solvers = installed_solvers(options.build)
        if "chuffed" not in solvers:
            raise SystemExit("Chuffed is not on MZN_SOLVER_PATH")
        self.options = options
        self.work: Path = options.work
        self.ours, self.peer = solvers["btlang"], solvers["chuffed"]
        self.deadline = time.monotonic() + options.turn

    def flatzinc(self, row: Row, solver: Solver) -> Path:
        target = self.work / f"{row['row']}.{solver.name}.fzn"
        options = [*OUTPUT_AS_DATA, "--ozn", str(target.with_suffix(".ozn"))]
        if not target.exists() and not solver.flatten(public_files(row, self.options.models), target, *options):
            raise SystemExit(f"{row['row']}: MiniZinc cannot flatten it for {solver.name}")
        return target

    def rejection(self, row: Row, given: Path, claimed: int | None, sign: int) -> str:
        """Why MiniZinc does not accept the model with this file beside it, if it does not."""
        command = ["minizinc", "--solver", self.peer.config, "-f", "-t", str(1000 * CHECK_SECONDS), *OUTPUT_AS_DATA]
        files = [*public_files(row, self.options.models), given]
        check = subprocess.run([*command, *map(str, files)], capture_output=True, text=True, errors="replace")
        completed = last_solution(check.stdout)
        if completed is None:
            return f"MiniZinc does not accept {given}: {' '.join((check.stdout + check.stderr).split())[:160]}"
        # Variables that the output leaves out may let the check do better, but never worse.
        checked = objective_in(completed)
        if claimed is not None and checked is not None and sign * checked > sign * claimed:
            return f"the objective of {given} is {checked}, not {claimed}"
        return ""

    def check(self, row: Row, solution: str, result: Result, sign: int) -> None:
        values = re.sub(r"^_objective = .*", "", solution, flags=re.M)
        data = self.work / f"{row['row']}.solution.dzn"
        data.write_text(values)
        if not self.rejection(row, data, result.objective, sign):
            return
        # Data cannot set a variable that the model defines, and it changes a model that asks for bounds.
        constraints = data.with_suffix(".mzn")
        constraints.write_text(re.sub(r"^(?=\w+ =)", "constraint ", values, flags=re.M))
        result.fault = self.rejection(row, constraints, result.objective, sign)
        result.checked_as_constraints = True

    def measure(self, row: Row, solver: Solver, flags: list[str], limit: float) -> Result:
        flatzinc = self.flatzinc(row, solver)
        command = solver.command(flatzinc, [*flags, "-t", str(int(1000 * limit))])
        start = time.perf_counter()
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=limit + GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return Result("unknown", limit, None, "ran past its time limit")
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            return Result("unknown", seconds, None, f"exit code {done.returncode}: {done.stderr.strip()[-160:]}")
        sign = direction(flatzinc)
        result = Result(status_of(done.stdout, sign != 0), seconds, None)
        if (printed := last_solution(done.stdout)) is not None:
            decode = ["minizinc", "--ozn-file", str(flatzinc.with_suffix(".ozn"))]
            decoded = subprocess.run(decode, input=f"{printed}----------\n", capture_output=True, text=True)
            if (solution := last_solution(decoded.stdout)) is None:
                result.fault = f"MiniZinc cannot read the output: {decoded.stderr.strip()[-160:]}"
            else:
                result.objective = objective_in(solution)
                if solver is self.ours:
                    self.check(row, solution, result, sign)
        return result

    def result(self, row: Row, solver: Solver, flags: list[str], limit: float) -> Result | None:
        """Measured once for each build of the solver. None if it is still to do when the turn is over."""
        build = Path(solver.program).stat().st_mtime_ns
        kept = self.work / "results" / f"{solver.name}{''.join(flags)}.{limit:g}s.{build}" / f"{row['row']}.json"
        if kept.exists():
            return Result(**json.loads(kept.read_text()))
        if time.monotonic() > self.deadline:
            return None
        result = self.measure(row, solver, flags, limit)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(asdict(result)))
        return result

    def compare(self, row: Row) -> tuple[Result, Result] | None:
        theirs = self.result(row, self.peer, ["-f"], PEER_SECONDS)
        if theirs is None or self.options.peer_only:
            return None if theirs is None else (theirs, theirs)
        ours = self.result(row, self.ours, [] if self.options.stated else ["-f"], self.options.limit)
        if ours is None:
            return None
        sign = direction(self.flatzinc(row, self.ours))
        if contradicts(ours, theirs, sign) or contradicts(theirs, ours, sign):
            ours.fault = "contradicts Chuffed"
        return ours, theirs


def report(results: dict[str, tuple[Result, Result]]) -> int:
    print(f"{'':32}{'btlang':38}Chuffed")
    for name, (ours, theirs) in results.items():
        print(f"{name:32}{ours}   {theirs}  {ours.fault}".rstrip())
    by_us = {name for name, (ours, _) in results.items() if ours.status in FINISHED}
    by_them = {name for name, (_, theirs) in results.items() if theirs.status in FINISHED}
    faults = {name for name, (ours, _) in results.items() if ours.fault}
    print(f"of {len(results)} models, btlang finishes {len(by_us)} and Chuffed {len(by_them)}")
    if ratios := [results[name][1].seconds / results[name][0].seconds for name in by_us & by_them]:
        print(f"on the {len(ratios)} that both finish, btlang is {geometric_mean(ratios):.2f}x as fast")
    lists = {
        "only btlang": by_us - by_them,
        "only Chuffed": by_them - by_us,
        "checked as constraints": {name for name, (ours, _) in results.items() if ours.checked_as_constraints},
        "faults": faults,
    }
    for label, names in lists.items():
        print(f"{label}: {' '.join(sorted(names)) or 'none'}")
    return int(bool(faults))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds fzn-btlang")
    parser.add_argument("--models", type=Path, required=True, help="where the two public repositories are")
    parser.add_argument("--work", type=Path, required=True, help="a folder for FlatZinc and results")
    parser.add_argument("--only", default="", help="models whose name matches this pattern")
    parser.add_argument("--limit", type=float, default=PEER_SECONDS, help="seconds for btlang")
    parser.add_argument("--stated", action="store_true", help="btlang follows the search annotations")
    parser.add_argument("--jobs", type=int, default=2, help="runs at a time, each on one thread")
    parser.add_argument("--turn", type=float, default=float("inf"), help="start no run after this many seconds")
    parser.add_argument("--peer-only", action="store_true")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    rows = [row for row in read_suite(HERE / "survey.tsv") if re.search(options.only, row["row"])]
    with ThreadPoolExecutor(options.jobs) as pool:
        compared = list(pool.map(Survey(options).compare, rows))
    results = {row["row"]: pair for row, pair in zip(rows, compared) if pair}
    if len(results) < len(rows):
        print(f"{len(results)} of {len(rows)} done; run again to go on")
        return 3
    return 0 if options.peer_only else report(results)


if __name__ == "__main__":
    sys.exit(main())
