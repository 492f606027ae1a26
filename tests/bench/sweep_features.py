"""The features that the sweep times. Each makes its input from a size, and works out the answer by itself."""
import json
import re
import shlex
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import reading
from limits import write_maze
from solvers import HERE
from sweep_bench import ROOT, Bench, Check, Command, Feature, Job

COLOURINGS, QUEENS, SUDOKU, MAZE = (HERE / "specs" / f"{name}.bt" for name in ("colourings", "queens", "sudoku", "maze"))
STAIRCASE = ROOT / "examples" / "staircase.bt"
QUEENS_COUNTS = {4: 2, 9: 352, 11: 2680, 12: 14200, 13: 73712, 14: 365596}
SAMPLE = 300  # Of a long output, this many solutions are checked.

COLOURINGS_MODEL = """int: n; array[1..n, 1..n] of var 1..3: colour;
constraint forall(r in 1..n, c in 1..n - 1)(colour[r, c] != colour[r, c + 1]);
constraint forall(r in 1..n - 1, c in 1..n)(colour[r, c] != colour[r + 1, c]);
"""
# 10 ** k solutions.
DIGITS = "param k\nvar x[k + 1] in 0..9\nconstraint sum(x) % 10 == 0\n"
DIGITS_MODEL = "int: k; array[0..k] of var 0..9: x; constraint sum(x) mod 10 = 0;\n"


def numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", text)]


def says(text: str) -> Check:
    return lambda output: text in output


def is_colouring(n: int, cells: list[int]) -> bool:
    return (len(cells) == n * n and set(cells) <= {1, 2, 3} and all(a != b for a, b in zip(cells, cells[n:]))
            and all(cells[at] != cells[at + 1] for at in range(n * n) if (at + 1) % n))


def edges(n: int) -> int:
    return 2 * n * (n - 1)


def build(bench: Bench, n: int) -> Job:
    model, flat = bench.file("colourings.mzn", COLOURINGS_MODEL), bench.scratch / "flattened.fzn"
    flattened: Check = lambda _: flat.read_text().count("\nconstraint ") == edges(n)
    return Job(edges(n), bench.btlang(says(f"{n * n} variables, {edges(n)} constraints"), COLOURINGS, f"-Dn={n}", "--check"),
               lambda: bench.minizinc(flattened, "-c", model, f"-Dn={n}", "--fzn", flat, "--no-output-ozn", names=["gecode"]))


def flat_colouring(bench: Bench, n: int, name: str) -> Iterator[Command]:
    is_right: Check = lambda output: is_colouring(n, numbers(output.partition("[")[2]))
    return bench.flat(is_right, bench.file("colourings.mzn", COLOURINGS_MODEL), f"n={n}", names=[name])


def one(bench: Bench, n: int) -> Job:
    ours = bench.btlang(lambda output: is_colouring(n, numbers(output)), COLOURINGS, f"-Dn={n}", "--one")
    return Job(edges(n), ours, lambda: flat_colouring(bench, n, "chuffed"))


def cheapest(form: str, bench: Bench, n: int) -> Job:
    """The cheapest of n items that is heavy enough."""
    weights = [100] + [bench.rng.randint(1, 100) for _ in range(n - 1)]
    cents = [bench.rng.randint(100, 10**6) for _ in range(n)]
    best = min(price for weight, price in zip(weights, cents) if weight >= 90)
    arrays = bench.file(f"arrays_{n}.json", json.dumps({"weight": weights, "price": cents}))
    model = bench.file("cheapest.mzn", """array[int] of int: weight; array[int] of int: price; var index_set(price): pick;
        constraint weight[pick] >= 90; solve minimize price[pick]; output ["= \\(price[pick]) "];""")
    if form == "arrays":
        source, option = "param weight\nparam price", f"--data={arrays}"
    else:
        source = 'param stock\nlet weight, price = stock[:, "weight"], [100 * row.price for row in stock]'
        rows = [(f"item {at}", weight, price / 100) for at, (weight, price) in enumerate(zip(weights, cents))]
        text = ("name,weight,price\n" + "".join("%s,%d,%.2f\n" % row for row in rows) if form == "csv"
                else json.dumps([dict(zip(("name", "weight", "price"), row)) for row in rows]))
        option = f"-Dstock=@{bench.file(f'stock_{n}.{form}', text)}"
    spec = bench.file(f"cheapest_{form}.bt",
                      f"{source}\nvar pick in keys(price)\nconstraint weight[pick] >= 90\ngoal minimize price[pick]\n")
    return Job(n, bench.btlang(says(f"objective = {best} (optimal)"), spec, option),
               lambda: bench.minizinc(says(f"= {best} "), model, arrays) if form == "arrays" else [])


ROW_COLUMN_BLOCK = [(cell // 9, cell % 9, cell // 27 * 3 + cell % 9 // 3) for cell in range(81)]
GROUPS = [[cell for cell in range(81) if ROW_COLUMN_BLOCK[cell][kind] == which] for kind in range(3) for which in range(9)]
SEEN_FROM = [{other for group in GROUPS if cell in group for other in group} for cell in range(81)]


def solves(puzzle: str, grid: str) -> bool:
    return (all(clue in (".", digit) for clue, digit in zip(puzzle, grid, strict=True))
            and all({grid[cell] for cell in group} == set("123456789") for group in GROUPS))


def sudoku_solutions(puzzle: str) -> int:
    """Counts up to two."""
    options = [(set("123456789") - {puzzle[other] for other in SEEN_FROM[cell]}, cell)
               for cell in range(81) if puzzle[cell] == "."]
    if not options:
        return 1
    digits, cell = min(options, key=lambda option: len(option[0]))
    found = 0
    for digit in sorted(digits):
        if (found := found + sudoku_solutions(puzzle[:cell] + digit + puzzle[cell + 1:])) > 1:
            return 2
    return found


def each(form: str, bench: Bench, n: int) -> Job:
    distinct = bench.output(SUDOKU, "--generate", min(n, 1000), "--seed", bench.rng.getrandbits(32)).split()
    puzzles = distinct * (n // len(distinct))
    written = ["".join(" ".join(puzzle[at:at + 9]) + "\n" for at in range(0, 81, 9)) if form == "grids" else puzzle
               for puzzle in distinct]
    path = bench.file(f"puzzles_{form}_{n}.txt", "\n".join(written * (n // len(distinct))) + "\n")

    def all_solved(grid_of: Callable[[str], str], output: str) -> bool:
        pairs = list(zip(puzzles, output.splitlines(), strict=True))
        return all(solves(puzzle, grid_of(line)) for puzzle, line in pairs[::n // SAMPLE + 1])

    def tdoku(limit: int) -> list[Command]:
        return [Command("tdoku", ["tdoku", str(limit)], lambda output: output.count(":1") >= n, str(path))]

    if form == "unique":
        return Job(n, bench.btlang(lambda output: output == "unique\n" * n, SUDOKU, "--each", path, "--unique"), lambda: tdoku(2))
    if form == "json":
        grid_of: Callable[[str], str] = lambda line: "".join(map(str, sum(json.loads(line)["solution"]["grid"], [])))
        return Job(n, bench.btlang(partial(all_solved, grid_of), SUDOKU, "--each", path, "--json"))
    return Job(n, bench.btlang(partial(all_solved, str), SUDOKU, "--each", path), lambda: tdoku(1) if form == "lines" else [])


def generate(bench: Bench, n: int) -> Job:
    def is_right(output: str) -> bool:
        last = output.split()[-1]
        spare = next(at for at in range(81) if last[at] != ".")
        without_one = last[:spare] + "." + last[spare + 1:]
        return len(set(output.split())) == n and sudoku_solutions(last) == 1 and sudoku_solutions(without_one) == 2

    qqwing = Command("qqwing", ["qqwing", "--generate", str(n), "--one-line"], lambda output: len(output.split()) == n)
    return Job(n, bench.btlang(is_right, SUDOKU, "--generate", n, "--seed", bench.rng.getrandbits(32)), lambda: [qqwing])


# How each form of output ends a solution, and which of a solution's numbers are its digits.
LISTINGS: dict[str, tuple[str, Callable[[str], list[int]]]] = {
    "text": ("\n", numbers),
    "show": ("\n", numbers),
    "json": ("]}}\n", numbers),
    "csv": ("\n\n", lambda text: numbers(text)[1::2]),
    "flatzinc": ("----------\n", lambda text: numbers(text.partition("[")[2])),
}


def lists_digits(form: str, k: int, output: str) -> bool:
    end, digits_of = LISTINGS[form]
    found = (output + "\n" if form == "csv" else output).split(end)[:-1]
    sample = map(digits_of, found[::len(found) // SAMPLE + 1])
    return len(found) == len(set(found)) == 10**k and all(len(x) == k + 1 and sum(x) % 10 == 0 for x in sample)


def flat_listing(bench: Bench, k: int, *names: str) -> Iterator[Command]:
    return bench.flat(partial(lists_digits, "flatzinc", k), bench.file("digits.mzn", DIGITS_MODEL), f"k={k}", "-a", names=names)


def listing(form: str, bench: Bench, k: int) -> Job:
    spec = bench.file(f"digits_{form}.bt", DIGITS + ('show join(x, " ")\n' if form == "show" else ""))
    flags = [f"--{form}"] if form in ("json", "csv") else []
    ours = bench.btlang(partial(lists_digits, form, k), spec, f"-Dk={k}", "--all", *flags)
    return Job(10**k, ours, lambda: flat_listing(bench, k, "gecode") if form == "text" else [])


def boards(bench: Bench, n: int) -> Job:
    is_right: Check = lambda output: len(set(output.strip().split("\n\n"))) == QUEENS_COUNTS[n] == output.count("Q") / n
    return Job(QUEENS_COUNTS[n], bench.btlang(is_right, QUEENS, f"-Dn={n}", "--all"))


def count_by_search(bench: Bench, n: int) -> Job:
    count = QUEENS_COUNTS[n]
    return Job(count, bench.btlang(lambda output: int(output) == count, QUEENS, f"-Dn={n}", "--count"),
               lambda: bench.flat(lambda output: output.count("----------") == count, HERE / "minizinc" / "queens_count.mzn",
                                  f"n={n}", "-a", names=["gecode"]))


def count_by_cache(bench: Bench, n: int) -> Job:
    """Colourings of a strip, beside a transfer matrix."""
    rows = [row for row in product(range(3), repeat=4) if all(a != b for a, b in zip(row, row[1:]))]
    fits = {row: [other for other in rows if all(a != b for a, b in zip(row, other))] for row in rows}
    ways = dict.fromkeys(rows, 1)
    for _ in range(n - 1):
        ways = {row: sum(ways[other] for other in fits[row]) for row in rows}
    spec = bench.file("strip.bt", "param n\nvar x[n, 4] in 1..3\nconstraint x[a] != x[b] for a, b in grid_edges(x)\n")
    return Job(n, bench.btlang(lambda output: int(output) == sum(ways.values()), spec, f"-Dn={n}", "--count"))


def unique(bench: Bench, n: int) -> Job:
    """The sums of neighbours round a ring of odd length fix every value."""
    hidden = [bench.rng.randint(0, 9) for _ in range(n)]
    data = bench.file(f"ring_{n}.json", json.dumps({"total": [hidden[at - 1] + hidden[at] for at in range(n)]}))
    spec = bench.file("ring.bt",
                      "param total\nvar x[len(total)] in 0..9\nconstraint x[(i - 1) % len(x)] + x[i] == total[i] for i in keys(x)\n")
    return Job(n, bench.btlang(lambda output: output == f"x = {hidden}\nunique\n", spec, "--data", data, "--unique"))


def wishes(bench: Bench, n: int) -> Job:
    """Each person has several wishes for one of three shifts."""
    asked = [(bench.rng.randrange(n // 4), bench.rng.randrange(3), bench.rng.randint(1, 5)) for _ in range(n)]
    worth: Counter[tuple[int, int]] = Counter()
    for person, shift, weight in asked:
        worth[person, shift] += weight
    best = worth.total() - sum(max(worth[person, shift] for shift in range(3)) for person in range(n // 4))
    spec = bench.file("wishes.bt",
                      "param asked\nvar shift[len(asked) // 4] in 0..2\nprefer shift[p] == s weight w for p, s, w in asked\n")
    data = bench.file(f"wishes_{n}.json", json.dumps({"asked": asked}))
    return Job(n, bench.btlang(says(f"objective = {best} (optimal)"), spec, "--data", data))


def explain(long: bool, bench: Bench, n: int) -> Job:
    """A ring of odd length has no two-colouring. The ring is all n constraints, or five of them."""
    ring = n if long else 5
    links = [(at, (at + 1) % ring) for at in range(ring)] + [(at, bench.rng.randrange(at)) for at in range(ring, n)]
    bench.rng.shuffle(links)
    spec = bench.file("links.bt", "param links\nvar x[len(links)] in 1..2\nconstraint x[a] != x[b] for a, b in links\n")

    def is_right(output: str) -> bool:
        closing = json.loads(output)
        starts = sorted(numbers(member["where"])[0] for member in closing["conflict"])
        return closing["minimal"] is True and starts == list(range(ring))

    data = bench.file(f"links_{ring}_{n}.json", json.dumps({"links": links}))
    return Job(n, bench.btlang(is_right, spec, "--data", data, "--explain", "--json"))


def trace(bench: Bench, n: int) -> Job:
    is_right: Check = lambda output: len(re.findall("^ *solution$", output, re.M)) == QUEENS_COUNTS[n]
    words = (QUEENS, f"-Dn={n}", "--all", "--trace")
    return Job(bench.output(*words).count("\n"), bench.btlang(is_right, *words))


def html(bench: Bench, n: int) -> Job:
    page = bench.scratch / f"page_{n}.html"
    is_right: Check = lambda output: is_colouring(n, numbers(output)) and f'"size": {n * n}' in page.read_text()
    return Job(edges(n), bench.btlang(is_right, COLOURINGS, f"-Dn={n}", "--one", "--html", page))


def shards(bench: Bench, n: int) -> Job:
    """Eight shards, one after the other, and their merging."""
    btlang = shlex.quote(str(bench.build / "btlang"))
    shard = f"{btlang} {shlex.quote(str(QUEENS))} -Dn={n} --count --json -j 1 --shard $i/8"
    script = f"for i in $(seq 8); do {shard}; done | {btlang} --merge -"
    return Job(QUEENS_COUNTS[n], Command("btlang", ["sh", "-c", script], lambda output: int(output) == QUEENS_COUNTS[n]))


def merge(form: str, bench: Bench, k: int) -> Job:
    """One file holds all the shards, and more solutions come in more shards."""
    spec, count = bench.file("digits.bt", DIGITS), max(2, 10**k // 10_000)
    parts = (bench.output(spec, f"-Dk={k}", "--all", "--json", f"--shard={at + 1}/{count}") for at in range(count))
    path = bench.file(f"shards_{k}.json", "".join(parts))
    return Job(10**k, bench.btlang(partial(lists_digits, form, k), "--merge", path, *(["--json"] if form == "json" else [])))


def shortest_way(maze: Path) -> int:
    grid = maze.read_text()
    width = grid.index("\n") + 1
    steps, queue = {0: 0}, deque([0])
    while queue:
        at = queue.popleft()
        for to in (at - 1, at + 1, at - width, at + width):
            if 0 <= to < len(grid) and grid[to] == "." and to not in steps:
                steps[to] = steps[at] + 1
                queue.append(to)
    return steps[len(grid) - 2]


def maze(bench: Bench, n: int) -> Job:
    path = bench.scratch / f"maze_{n}.txt"
    write_maze(path, n, bench.rng)
    return Job(n * n, bench.btlang(says(f"objective = {shortest_way(path)} (optimal)"), MAZE, f"-Dmaze=@{path}"))


def paths(form: str, bench: Bench, n: int) -> Job:
    ways, before = 1, 0
    for _ in range(n):
        ways, before = ways + before, ways

    def is_right(output: str) -> bool:
        found = output.splitlines()[:-1] if form == "json" else output.strip().split("\n\n")
        return len(found) == len(set(found)) == ways and sum(numbers(found[-1].partition("path")[0])) == n

    return Job(ways, bench.btlang(is_right, STAIRCASE, f"-Dn={n}", "--all", *(["--json"] if form == "json" else [])))


def flatzinc_read(bench: Bench, groups: int) -> Job:
    path = bench.file(f"reading_{groups}.fzn", "\n".join(reading.items(groups, bench.rng)) + "\n")
    ours, *peers = (Command(name, bench.solvers[name].command(path, []), says("=====UNSATISFIABLE====="))
                    for name in ("btlang", "chuffed") if name in bench.solvers)
    return Job(5 * groups, ours, lambda: peers)


def flatzinc_unbounded(bench: Bench, n: int) -> Job:
    """Bounds pass backwards along a chain of integers, all of which stand in one sum."""
    lines = [*(f"var int: x{at};" for at in range(n)), "var int: total :: output_var;",
             f"constraint int_lin_eq([{'1,' * n}-1], [{''.join(f'x{at},' for at in range(n))}total], 0);",
             *(f"constraint int_eq(x{at}, x{at + 1});" for at in range(n - 1)),
             f"constraint int_eq(x{n - 1}, 2);", "solve satisfy;"]
    path = bench.file(f"unbounded_{n}.fzn", "\n".join(lines))
    return Job(n, Command("btlang", bench.solvers["btlang"].command(path, []), says(f"total = {2 * n};")))


def flatzinc_one(bench: Bench, n: int) -> Job:
    return Job(edges(n), next(flat_colouring(bench, n, "btlang")), lambda: flat_colouring(bench, n, "chuffed"))


def flatzinc_all(bench: Bench, k: int) -> Job:
    return Job(10**k, next(flat_listing(bench, k, "btlang")), lambda: flat_listing(bench, k, "gecode"))


def library(k: int, runs: int, bench: Bench) -> Job:
    """Builds and lists the digits several times. Each digit is 4.5 on average."""
    total = runs * 10**k
    words = [bench.library_user, DIGITS, str(k), str(runs)]
    return Job(total, Command("btlang", words, lambda output: numbers(output) == [total, total * (k + 1) * 9 // 2]))


FEATURES = [
    Feature("build", "constraints", (4, 127, 400), build),
    Feature("one", "constraints", (4, 225, 710), one),
    Feature("data-arrays", "items", (10, 20_000, 200_000), partial(cheapest, "arrays")),
    Feature("data-records", "items", (10, 20_000, 200_000), partial(cheapest, "json")),
    Feature("data-csv", "items", (10, 20_000, 200_000), partial(cheapest, "csv")),
    *(Feature(f"each-{form}", "puzzles", (1, 20_000, 200_000), partial(each, form), streams=True)
      for form in ("lines", "grids", "json", "unique")),
    *(Feature(f"all-{form}", "solutions", (1, 5, 6), partial(listing, form), streams=True)
      for form in ("text", "json", "csv", "show")),
    Feature("all-boards", "solutions", (4, 11, 13), boards, streams=True),
    Feature("count-search", "solutions", (4, 12, 14), count_by_search),
    Feature("count-cache", "rows", (2, 200, 2000), count_by_cache),
    Feature("unique", "variables", (5, 5001, 50_001), unique),
    Feature("wishes", "wishes", (8, 400, 4000), wishes),
    Feature("generate", "puzzles", (1, 200, 2000), generate, streams=True),
    Feature("explain-short", "constraints", (9, 5000, 50_000), partial(explain, False)),
    Feature("explain-long", "constraints", (5, 101, 1001), partial(explain, True)),
    Feature("trace", "lines", (4, 9, 11), trace, streams=True),
    Feature("html", "constraints", (4, 50, 158), html),
    Feature("shards", "solutions", (4, 12, 14), shards),
    *(Feature(f"merge-{form}", "solutions", (1, 5, 6), partial(merge, form), streams=True) for form in ("text", "json")),
    Feature("state-maze", "squares", (11, 317, 1001), maze),
    *(Feature(f"state-all-{form}", "paths", (4, 20, 25), partial(paths, form), streams=True) for form in ("text", "json")),
    Feature("flatzinc-read", "constraints", (1000, 5000, 50_000), flatzinc_read),
    Feature("flatzinc-bounds", "variables", (5, 5000, 50_000), flatzinc_unbounded),
    Feature("flatzinc-one", "constraints", (4, 71, 225), flatzinc_one),
    Feature("flatzinc-all", "solutions", (1, 5, 6), flatzinc_all, streams=True),
    Feature("library-all", "solutions", (1, 5, 6), lambda bench, k: library(k, 1, bench), streams=True),
    Feature("library-specs", "solutions", (1, 200, 2000), lambda bench, runs: library(1, runs, bench), streams=True),
]
