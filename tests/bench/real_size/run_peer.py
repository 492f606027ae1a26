#!/usr/bin/env python3
"""How far a peer ends from the best known values of suite.tsv, as lines of peers.tsv. Needs PyPI's ortools and pyvrp.

The limit counts solving alone, not reading the instance or building the model.
"""
import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import partial

from ortools.sat.python import cp_model  # type: ignore[import]

from cpsat_models import MODELS, routing
from routes import ROUTE_READERS
from routing_peers import solve_with_pyvrp, solve_with_routing_library
from suites import Row, add_options, by_family, chosen_rows, summary, value_text

Result = tuple[Fraction | None, Fraction | None]  # the value found, and the bound proved


def run_cpsat(options: argparse.Namespace, row: Row) -> Result:
    model = cp_model.CpModel()
    scale = 1
    if row.spec.stem in ROUTE_READERS:
        routes = ROUTE_READERS[row.spec.stem](row.data.read_text())
        routing(model, routes)
        scale = routes.scale
    else:
        next(build for build in MODELS if build.__name__ == row.spec.stem)(model, row.data.read_text())
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = options.limit
    solver.parameters.num_workers = options.threads
    solver.parameters.random_seed = options.seed
    solver.parameters.interleave_search = options.peer == "cp-sat-interleaved"
    status = solver.solve(model)
    if status == cp_model.UNKNOWN:
        return None, None
    if status not in (cp_model.FEASIBLE, cp_model.OPTIMAL):
        raise RuntimeError(f"the model of {row.name} is wrong: {solver.status_name(status)}")
    return Fraction(round(solver.objective_value), scale), Fraction(round(solver.best_objective_bound), scale)


def run_peer(options: argparse.Namespace, row: Row) -> Result:
    if options.peer.startswith("cp-sat"):
        return run_cpsat(options, row)
    routes = ROUTE_READERS[row.spec.stem](row.data.read_text())
    length = (solve_with_pyvrp(routes, options.limit, options.seed) if options.peer == "pyvrp" else
              solve_with_routing_library(routes, options.limit))
    return None if length is None else Fraction(length, routes.scale), None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["cp-sat", "cp-sat-interleaved", "pyvrp", "or-tools-routing"],
                        help="interleaved, CP-SAT runs its whole portfolio in turns, even on one thread")
    add_options(parser)
    options = parser.parse_args()
    rows = chosen_rows(options)
    if not options.peer.startswith("cp-sat"):
        rows = [row for row in rows if row.spec.stem in ROUTE_READERS]
        if options.threads > 1 or not rows:
            parser.error(f"{options.peer} solves only routes, on one thread")
    gaps, faults = [], []
    with ProcessPoolExecutor(options.jobs) as pool:
        for row, (found, bound) in zip(rows, pool.map(partial(run_peer, options), rows)):
            gaps.append(row.gap(found))
            faults += [f"{row.name} {fault}" for fault in row.contradictions(found, bound)]
            print(row.name, row.family, options.peer, options.threads, value_text(found), f"{gaps[-1]:.2f}",
                  value_text(bound), sep="\t", flush=True)
    print(summary(by_family(rows, gaps), faults), file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
