"""The routing instances of the suite in one form, for the peers."""
from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt


@dataclass(frozen=True)
class Routes:
    """Place 0 is the depot. Distances are also travel times, and all are counted in steps of 1 / scale."""
    distance: list[list[int]]
    vehicles: int = 1
    demand: list[int] | None = None
    capacity: int = 0
    windows: list[list[int]] | None = None
    service: int = 0
    scale: int = 1

    def duration(self, origin: int, destination: int) -> int:
        """The time from the start of one visit to the arrival at the next."""
        return (self.service if origin else 0) + self.distance[origin][destination]


def number_rows(text: str) -> list[list[int]]:
    return [[int(word) for word in line.split()] for line in text.splitlines() if line.strip()]


def field(text: str, name: str) -> int:
    return next(int(line.split(":")[1]) for line in text.splitlines() if line.split(":")[0].strip() == name)


def section(text: str, heading: str) -> list[list[int]]:
    lines = text.split(heading)[1].strip().splitlines()[:field(text, "DIMENSION")]
    return [[int(float(word)) for word in line.split()[1:]] for line in lines]


def floored_distances(text: str, scale: int) -> list[list[int]]:
    points = section(text, "NODE_COORD_SECTION")
    return [[isqrt(scale ** 2 * ((x - u) ** 2 + (y - v) ** 2)) for u, v in points] for x, y in points]


def rounded_distances(text: str) -> list[list[int]]:
    return [[(halves + 1) // 2 for halves in row] for row in floored_distances(text, 2)]


def demands(text: str) -> list[int]:
    return [row[0] for row in section(text, "DEMAND_SECTION")]


def read_tsp(text: str) -> Routes:
    return Routes(rounded_distances(text))


def read_cvrp(text: str) -> Routes:
    """The fleet is free, so there is a vehicle for each customer."""
    return Routes(rounded_distances(text), field(text, "DIMENSION") - 1, demands(text), field(text, "CAPACITY"))


def read_vrptw(text: str) -> Routes:
    windows = [[10 * time for time in window] for window in section(text, "TIME_WINDOW_SECTION")]
    return Routes(floored_distances(text, 10), field(text, "VEHICLES"), demands(text), field(text, "CAPACITY"),
                  windows, 10 * field(text, "SERVICE_TIME"), scale=10)


def read_tsptw(text: str) -> Routes:
    (places,), *rows = number_rows(text)
    return Routes(rows[:places], windows=rows[places:])


# The keys are the names of the specs.
ROUTE_READERS: dict[str, Callable[[str], Routes]] = {
    "tsp": read_tsp, "cvrp": read_cvrp, "vrptw": read_vrptw, "tsptw": read_tsptw}
