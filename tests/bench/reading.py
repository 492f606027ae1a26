#!/usr/bin/env python3
"""Time btlang and Chuffed on a FlatZinc file of 100 MB, and measure their memory.

The file is shaped as MiniZinc writes them, with clauses over reified comparisons. Its last constraint is
false, so a solver must read it all and has nothing to search.
"""
import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from solvers import installed_solvers

GROUPS_PER_MEGABYTE = 1250


def items(groups: int, rng: random.Random) -> Iterator[str]:
    """Each group is one integer, three Booleans and five constraints."""
    def name(group: int, part: int = 0) -> str:
        return f"X_INTRODUCED_{4 * group + part + 1}_"

    yield "array [1..2] of int: X_INTRODUCED_0_ = [1,-1];"
    for group in range(groups):
        yield f"var 0..9: {name(group)}{' :: output_var' if group == 0 else ''};"
        yield from (f"var bool: {name(group, part)} ::var_is_introduced :: is_defined_var;" for part in (1, 2, 3))
    for group in range(groups):
        own, a, b, c = (name(group, part) for part in range(4))
        first, second, third = (name((group + step) % groups) for step in rng.sample(range(1, 1000), 3))
        yield f"constraint int_lin_le([2,3,1],[{own},{first},{second}],{rng.randint(20, 45)});"
        yield f"constraint bool_clause([{a},{b}],[{c}]);"
        yield f"constraint int_lin_le_reif(X_INTRODUCED_0_,[{own},{third}],{rng.randint(0, 3)},{a}):: defines_var({a});"
        yield f"constraint int_eq_reif({first},{rng.randint(0, 9)},{b}):: defines_var({b});"
        yield f"constraint int_le_reif({second},{rng.randint(0, 8)},{c}):: defines_var({c});"
    yield "constraint bool_eq(true,false);"
    yield f"solve :: int_search([{','.join(map(name, range(groups)))}],input_order,indomain_min,complete) satisfy;"


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds from start to exit, and peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = "".join(process.stdout or [])
        usage = os.wait4(process.pid, 0)[2]
    if "=====UNSATISFIABLE" not in output:
        raise SystemExit(f"{command[0]} gave no answer")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds fzn-btlang")
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="a folder to leave the file in")
    options = parser.parse_args()
    solvers = installed_solvers(options.build)
    with tempfile.TemporaryDirectory() as scratch:
        path = (options.keep or Path(scratch)) / "reading.fzn"
        with path.open("w") as file:
            file.writelines(f"{item}\n" for item in items(GROUPS_PER_MEGABYTE * options.megabytes, random.Random(1)))
        print(f"{os.path.getsize(path) / 1e6:.0f} MB")
        costs = {name: measure(solvers[name].command(path, [])) for name in ("chuffed", "btlang")}
    for name, (seconds, megabytes) in costs.items():
        print(f"{name:10}{seconds:7.2f} s{megabytes:7.0f} MB")
    return int(any(ours > theirs for ours, theirs in zip(costs["btlang"], costs["chuffed"])))


if __name__ == "__main__":
    sys.exit(main())
