"""PyVRP and OR-Tools' routing library on a routing instance. Each returns the length that it reached, if any."""
import numpy  # type: ignore[import]
import pyvrp  # type: ignore[import]
from ortools.constraint_solver import pywrapcp, routing_enums_pb2  # type: ignore[import]

from routes import Routes


def solve_with_pyvrp(routes: Routes, limit: float, seed: int) -> int | None:
    def window(place: int) -> dict[str, int]:
        return dict(zip(("tw_early", "tw_late"), routes.windows[place])) if routes.windows else {}

    places = range(len(routes.distance))
    clients = [pyvrp.Client(place, delivery=[routes.demand[place]] if routes.demand else [],
                            service_duration=routes.service, **window(place)) for place in places[1:]]
    fleet = pyvrp.VehicleType(routes.vehicles, capacity=[routes.capacity] if routes.demand else [], **window(0))
    distance = numpy.array(routes.distance)
    # Nothing reads the coordinates but plots. Durations of 0 let PyVRP skip its work on time.
    data = pyvrp.ProblemData([pyvrp.Location(0, 0) for _ in places], clients, [pyvrp.Depot(0, **window(0))], [fleet],
                             [distance], [distance if routes.windows else numpy.zeros_like(distance)])
    result = pyvrp.solve(data, pyvrp.stop.MaxRuntime(limit), seed=seed, collect_stats=False)
    return int(result.cost()) if result.is_feasible() else None


def solve_with_routing_library(routes: Routes, limit: float) -> int | None:
    """Guided local search. The tables are handed over whole, so the search never calls back into Python."""
    places = range(len(routes.distance))
    manager = pywrapcp.RoutingIndexManager(len(places), routes.vehicles, 0)
    model = pywrapcp.RoutingModel(manager)
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(routes.distance))
    if routes.demand:
        model.AddDimension(model.RegisterUnaryTransitVector(routes.demand), 0, routes.capacity, True, "load")
    # A visit may be dropped at a price above any tour's length, so that the search can start from a partial tour.
    price = len(places) * max(max(line) for line in routes.distance)
    if routes.windows:
        horizon = routes.windows[0][1]
        durations = [[routes.duration(a, b) for b in places] for a in places]
        model.AddDimension(model.RegisterTransitMatrix(durations), horizon, horizon, False, "time")
        for place in places[1:]:
            model.GetDimensionOrDie("time").CumulVar(manager.NodeToIndex(place)).SetRange(*routes.windows[place])
            model.AddDisjunction([manager.NodeToIndex(place)], price)
    parameters = pywrapcp.DefaultRoutingSearchParameters()
    strategies = routing_enums_pb2.FirstSolutionStrategy
    parameters.first_solution_strategy = (strategies.PARALLEL_CHEAPEST_INSERTION if routes.windows else
                                          strategies.SAVINGS if routes.demand else strategies.PATH_CHEAPEST_ARC)
    parameters.local_search_metaheuristic = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    parameters.time_limit.FromMilliseconds(round(1000 * limit))
    solution = model.SolveWithParameters(parameters)
    return int(solution.ObjectiveValue()) if solution and solution.ObjectiveValue() < price else None
