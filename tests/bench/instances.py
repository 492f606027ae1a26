#!/usr/bin/env python3
"""Seeded instances. Run alone, it writes the data of more.tsv and unseen.tsv again."""
import json
import math
import random
from collections.abc import Callable
from itertools import accumulate, combinations, product
from pathlib import Path

Data = dict[str, object]


def job_shop(rng: random.Random, jobs: int, machines: int) -> Data:
    return {
        "jobs": jobs,
        "machines": machines,
        "machine": [rng.sample(range(machines), machines) for _ in range(jobs)],
        "duration": [[rng.randint(1, 99) for _ in range(machines)] for _ in range(jobs)],
    }


def points(rng: random.Random, count: int, side: int) -> list[tuple[float, float]]:
    return [(rng.uniform(0, side), rng.uniform(0, side)) for _ in range(count)]


def tsp(rng: random.Random, n: int) -> Data:
    cities = points(rng, n, 1000)
    return {"n": n, "distance": [[round(math.dist(a, b)) for b in cities] for a in cities]}


def roster(rng: random.Random, people: int, days: int, wishes: int) -> tuple[Data, Data]:
    """As examples/roster.bt takes it, and as minizinc/roster.mzn does."""
    kinds, least, most = ["off", "early", "late", "night"], 6, 7
    person = [rng.randint(1, people) for _ in range(wishes)]
    day = [rng.randint(1, days) for _ in range(wishes)]
    wanted = [rng.random() < 2 / 3 for _ in range(wishes)]
    shift = [rng.choice([0, 0, 1, 2, 3] if want else [1, 2, 3]) for want in wanted]
    weight = [rng.randint(1, 5) for _ in range(wishes)]
    sheets: Data = {
        "staff": [{"name": f"P{p + 1}"} for p in range(people)],
        "demand": [{"day": d + 1, "shift": kind, "least": least, "most": most} for d in range(days) for kind in kinds[1:]],
        "requests": [
            {"name": f"P{p}", "day": d, "request": "want" if want else "avoid", "shift": kinds[s], "weight": w}
            for p, d, want, s, w in zip(person, day, wanted, shift, weight)
        ],
    }
    arrays: Data = {"people": people, "days": days, "least": least, "most": most, "wishes": wishes}
    arrays |= {"wish_person": person, "wish_day": day, "wish_shift": shift, "wanted": wanted, "weight": weight}
    return sheets, arrays


def market_split(rng: random.Random, products: int, shops: int) -> Data:
    sales = [[rng.randint(0, 99) for _ in range(shops)] for _ in range(products)]
    return {"shops": shops, "products": products, "sales": sales, "share": [sum(row) // 2 for row in sales]}


def rectangles(rng: random.Random, n: int) -> Data:
    """The box, with its largest piece cut in two until there are n."""
    box = (60, 50)
    pieces = [box]
    while len(pieces) < n:
        width, height = pieces.pop(0)
        if width > height:
            cut = rng.randint(2, width - 2)
            pieces += [(cut, height), (width - cut, height)]
        else:
            cut = rng.randint(2, height - 2)
            pieces += [(width, cut), (width, height - cut)]
        pieces.sort(key=math.prod, reverse=True)
    widths, heights = zip(*pieces)
    return {"n": n, "box_width": box[0], "box_height": box[1], "width": widths, "height": heights}


def hidato(rng: random.Random, n: int) -> Data:
    """Every seventh number or so of a path that starts as a snake and is bent at random."""
    path = [(r, c if r % 2 == 0 else n - 1 - c) for r, c in product(range(n), repeat=2)]
    for _ in range(200 * n * n):
        path.reverse()
        r, c = path[-1]
        touched = (r + rng.randint(-1, 1), c + rng.randint(-1, 1))
        if touched in path:
            joint = path.index(touched) + 1
            path[joint:] = reversed(path[joint:])
    return {"n": n, "clue": [r * n + c if rng.random() < 1 / 7 else -1 for r, c in path]}


def warehouses(rng: random.Random, shops: int) -> Data:
    sites = points(rng, shops // 3, 100)
    demand = [rng.randint(5, 35) for _ in range(shops)]
    return {
        "warehouses": len(sites),
        "shops": shops,
        "rent": [rng.randint(60, 160) for _ in sites],
        "capacity": [rng.randint(80, 180) for _ in sites],
        "demand": demand,
        "delivery": [[round(math.dist(shop, site)) for site in sites] for shop in points(rng, shops, 100)],
    }


def open_stacks(rng: random.Random, n: int) -> Data:
    orders = [rng.sample(range(n), rng.randint(2, 5)) for _ in range(n)]
    return {"products": n, "customers": n, "wants": [[int(p in order) for p in range(n)] for order in orders]}


def tardiness(rng: random.Random, n: int) -> Data:
    duration = [rng.randint(1, 20) for _ in range(n)]
    release = [rng.randint(0, sum(duration) * 2 // 3) for _ in range(n)]
    due = [first + length + rng.randint(0, sum(duration) // 5) for first, length in zip(release, duration)]
    return {"n": n, "release": release, "duration": duration, "due": due, "price": [rng.randint(1, 9) for _ in due]}


def kings(_: random.Random, n: int, k: int) -> Data:
    return {"n": n, "k": k}


def margins(rng: random.Random, height: int, width: int) -> Data:
    table = [[rng.randint(0, 3) for _ in range(width)] for _ in range(height)]
    totals = {"row_total": [sum(row) for row in table], "column_total": [sum(column) for column in zip(*table)]}
    return {"height": height, "width": width, **totals}


def orderings(rng: random.Random, n: int) -> Data:
    before = [pair for pair in combinations(range(n), 2) if rng.random() < 0.3]
    return {"n": n, "arcs": len(before), "before": before}


def progressions(_: random.Random, n: int, long: int) -> Data:
    return {"n": n, "long": long}


def bandwidth(rng: random.Random, n: int) -> Data:
    return {"n": n, "edges": sorted(rng.sample(list(combinations(range(n), 2)), 5 * n // 2))}


def deliveries(rng: random.Random, n: int) -> Data:
    stops = [(50.0, 50.0)] * 3 + points(rng, n, 100)
    need = [0] * 3 + [rng.randint(1, 9) for _ in range(n)]
    distance = [[round(math.dist(a, b)) for b in stops] for a in stops]
    return {"n": len(stops), "need": need, "capacity": sum(need) // 3 + 4, "distance": distance}


def auction(rng: random.Random, bids: int) -> Data:
    lots = bids // 4
    offer = sorted((rng.randint(100, 160) for _ in range(bids)), reverse=True)
    return {"lots": lots, "bids": bids, "bundle": [rng.sample(range(lots), 3) for _ in offer], "offer": offer}


def closest_string(rng: random.Random, words: int, length: int) -> Data:
    return {"words": words, "length": length, "word": [rng.choices(range(4), k=length) for _ in range(words)]}


def exams(rng: random.Random, n: int) -> Data:
    shared = [(a, b, rng.randint(1, 9)) for a, b in combinations(range(n), 2) if rng.random() < 0.3]
    return {"n": n, "clashes": len(shared), "shared": shared}


def assembly_line(rng: random.Random, n: int, stations: int) -> Data:
    before = [(a, b) for a, b in combinations(range(n), 2) if b - a <= 8 and rng.random() < 0.2]
    duration = [rng.randint(10, 99) for _ in range(n)]
    return {"n": n, "stations": stations, "duration": duration, "arcs": len(before), "before": before}


def edge_matching(rng: random.Random, n: int, colours: int) -> Data:
    """A board with random colours, cut up and shuffled."""
    def edges() -> list[list[int]]:
        return [[rng.randint(1, colours) if 0 < line < n else 0 for _ in range(n)] for line in range(n + 1)]

    above, beside = edges(), edges()
    tiles = [[above[r][c], beside[c + 1][r], above[r + 1][c], beside[c][r]] for r, c in product(range(n), repeat=2)]
    rng.shuffle(tiles)
    placings = [[index, *sides[turn:], *sides[:turn]] for index, sides in enumerate(tiles) for turn in range(4)]
    return {"n": n, "colours": colours, "placings": placings}


def no_three_in_line(_: random.Random, n: int) -> Data:
    return {"n": n}


def skyscrapers(rng: random.Random, n: int) -> Data:
    """Four fifths or so of the clues of a Latin square that is mixed by swapping cycles between rows."""
    grid = [[(r + c) % n + 1 for c in range(n)] for r in range(n)]
    for _ in range(50 * n):
        a, b = rng.sample(grid, 2)
        cycle = [rng.randrange(n)]
        while b[cycle[-1]] != a[cycle[0]]:
            cycle.append(a.index(b[cycle[-1]]))
        for c in cycle:
            a[c], b[c] = b[c], a[c]
        grid = [list(column) for column in zip(*grid)]
    columns = [list(column) for column in zip(*grid)]
    sides = [[line[::step] for line in lines] for lines in (grid, columns) for step in (1, -1)]
    return {"n": n, "clues": [[len(set(accumulate(line, max))) * (rng.random() < 0.8) for line in side] for side in sides]}


def rotating_roster(rng: random.Random, weeks: int) -> Data:
    """Weekends need a little less."""
    usual = [round(weeks * share) for share in (0.3, 0.25, 0.2)]
    return {"weeks": weeks, "need": [[base - rng.randint(0, 1 + weeks // 10 * (day >= 5)) for day in range(7)] for base in usual]}


def polyominoes(rng: random.Random, height: int, width: int) -> Data:
    """The tray, cut at random into pieces of six squares."""
    free: set[tuple[int, int]] = set()
    pieces: list[list[tuple[int, int]]] = []
    while len(pieces) < height * width // 6:
        free = free if pieces else set(product(range(height), range(width)))
        piece = [min(free)]
        while len(piece) < 6 and (near := sorted(
            free & {cell for r, c in piece for cell in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))} - set(piece)
        )):
            piece.append(rng.choice(near))
        free -= set(piece)
        pieces = pieces + [piece] if len(piece) == 6 else []
    rng.shuffle(pieces)
    poses = set()
    for index, piece in enumerate(pieces):
        for down, across, swap in product((1, -1), repeat=3):
            turned = sorted((r * down, c * across)[::swap] for r, c in piece)
            top, left = min(r for r, _ in turned), min(c for _, c in turned)
            poses.add((index, *(x for r, c in turned for x in (r - top, c - left))))
    return {"height": height, "width": width, "poses": sorted(poses)}


def school_timetable(rng: random.Random, n: int, periods: int) -> Data:
    """The lessons of a timetable in which every class, teacher and room is always busy."""
    lessons = [lesson for _ in range(periods) for lesson in zip(range(n), rng.sample(range(n), n), rng.sample(range(n), n))]
    return {"n": n, "periods": periods, "lessons": sorted(lessons)}


def power_plants(rng: random.Random, plants: int, periods: int) -> Data:
    most = [rng.randint(10, 50) for _ in range(plants)]
    load = [0.55 - 0.25 * math.cos(2 * math.pi * t / periods) + rng.uniform(-0.08, 0.08) for t in range(periods)]
    return {
        "plants": plants,
        "periods": periods,
        "demand": [round(share * sum(most)) for share in load],
        "least": [rng.randint(top // 4, top // 2) for top in most],
        "most": most,
        "unit_cost": sorted(rng.randint(3, 12) for _ in most),
        "running_cost": [rng.randint(20, 90) for _ in most],
        "start_cost": [rng.randint(30, 200) for _ in most],
        "stay": [rng.randint(1, 4) for _ in most],
    }


def wedding(rng: random.Random, guests: int) -> Data:
    known = rng.sample(list(combinations(range(guests), 2)), 5 * guests // 2)
    friends = sorted((a, b, rng.randint(1, 9)) for a, b in known[:2 * guests])
    return {"guests": guests, "friends": friends, "rivals": sorted(known[2 * guests:])}


def ranking(rng: random.Random, n: int) -> Data:
    met = sorted(rng.sample(list(combinations(range(n), 2)), 4 * n))
    return {"n": n, "results": [(*rng.sample(pair, 2), rng.randint(1, 5)) for pair in met]}


def radiotherapy(rng: random.Random, n: int, strongest: int) -> Data:
    return {"n": n, "dose": [[rng.randint(0, strongest) for _ in range(n)] for _ in range(n)]}


# Each generator's seed, then its sizes. They were picked by the peers' times alone.
KEPT: list[tuple[Callable[..., Data], int, tuple[int, ...]]] = [
    (market_split, 1, (4, 31)),
    (rectangles, 1, (25,)),
    (hidato, 6, (13,)),
    (warehouses, 1, (36,)),
    (open_stacks, 1, (25,)),
    (tardiness, 1, (23,)),
    (progressions, 1, (97, 10)),
    (bandwidth, 1, (48,)),
    (kings, 1, (7, 6)),
    (margins, 2, (4, 5)),
    (orderings, 1, (16,)),
    (deliveries, 10, (10,)),
    (auction, 1, (240,)),
    (closest_string, 1, (30, 30)),
    (exams, 1, (26,)),
    (assembly_line, 1, (60, 14)),
    (edge_matching, 1, (7, 7)),
    (no_three_in_line, 1, (11,)),
    (skyscrapers, 1, (15,)),
    (rotating_roster, 1, (60,)),
    (polyominoes, 1, (7, 12)),
    (school_timetable, 1, (9, 30)),
    (power_plants, 1, (8, 18)),
    (wedding, 2, (20,)),
    (ranking, 1, (24,)),
    (radiotherapy, 1, (8, 10)),
]


def write(path: Path, data: Data) -> None:
    """One line for each key, and one for each row of a table."""
    def text(value: object) -> str:
        if isinstance(value, list) and isinstance(value[0], (list, tuple)) and len(value[0]) > 2:
            return "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
        return json.dumps(value)

    path.write_text("{\n" + ",\n".join(f'  "{key}": {text(value)}' for key, value in data.items()) + "\n}\n")


if __name__ == "__main__":
    for generate, seed, sizes in KEPT:
        name = f"{generate.__name__}_{'x'.join(map(str, sizes))}.json"
        write(Path(__file__).with_name("data") / name, generate(random.Random(seed), *sizes))
