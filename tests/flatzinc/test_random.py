"""Seeded FlatZinc programs against brute force: definitions in any order, hidden variables and missing bounds."""
import itertools
import os
import random
import re
import subprocess
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["BTLANG_BINARY_DIR"]) / "fzn-btlang"
SEEDS = 150 * int(os.environ.get("BTLANG_TEST_EFFORT", "1"))


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else None


def item(index, items):
    return items[index - 1] if 1 <= index <= len(items) else None


# The name, the kinds of the inputs (i or b), the arguments, and the meaning. A function's last argument is its result.
FUNCTIONS = [
    ("int_lin_eq", "ii", "[2,-1,-1],[{},{},{}],1", lambda a, b: 2 * a - b - 1),
    ("int_lin_eq", "ii", "[1,1,1],[{2},{0},{1}],3", lambda a, b: 3 - a - b),
    ("int_plus", "ii", "{},{},{}", lambda a, b: a + b),
    ("int_times", "ii", "{},{},{}", lambda a, b: a * b),
    ("int_div", "ii", "{},{},{}", quotient),
    ("int_mod", "ii", "{},{},{}", lambda a, b: a - b * quotient(a, b) if b else None),
    ("int_pow_fixed", "i", "{},2,{}", lambda a: a * a),
    ("int_abs", "i", "{},{}", abs),
    ("int_eq", "i", "{},{}", lambda a: a),
    ("int_min", "ii", "{},{},{}", min),
    ("array_int_maximum", "iii", "{3},[{0},{1},{2}]", max),
    ("array_int_element", "i", "{},[3,-2,200],{}", lambda a: item(a, [3, -2, 200])),
    ("array_var_int_element", "iii", "{},[{},1,{}],{}", lambda a, b, c: item(a, [b, 1, c])),
    ("bool2int", "b", "{},{}", int),
    ("bool_lin_eq", "bb", "[2,-1],[{},{}],{}", lambda p, q: 2 * p - q),
    ("fzn_if_then_else_var_int", "bii", "[{},true],[{},{}],{}", lambda p, a, b: a if p else b),
]
RELATIONS = [
    ("int_eq", "ii", "{},{}", lambda a, b: a == b),
    ("int_ne", "ii", "{},{}", lambda a, b: a != b),
    ("int_le", "ii", "{},{}", lambda a, b: a <= b),
    ("int_lin_le", "iii", "[2,-3,1],[{},{},{}],2", lambda a, b, c: 2 * a - 3 * b + c <= 2),
    ("int_lin_ne", "ii", "[1,2],[{},{}],1", lambda a, b: a + 2 * b != 1),
    ("int_div", "iii", "{},{},{}", lambda a, b, c: quotient(a, b) == c),
    ("set_in", "i", "{},{{-2,0,1,3}}", lambda a: a in (-2, 0, 1, 3)),
    ("bool_eq", "bb", "{},{}", lambda p, q: p == q),
    ("bool_clause", "bbb", "[{},{}],[{}]", lambda p, q, r: bool(p or q or not r)),
    ("array_bool_xor", "bbb", "[{},{},{}]", lambda p, q, r: (p + q + r) % 2 == 1),
    ("fzn_all_different_int", "iii", "[{},{},{}]", lambda *values: len(set(values)) == 3),
    ("btlang_table_int", "ii", "[{},{}],[0,1,1,1,2,-1,3,0]", lambda *row: row in [(0, 1), (1, 1), (2, -1), (3, 0)]),
]


class Program:
    """Keeps the solutions, as rows of values, while variables and constraints are added."""

    def __init__(self, rng):
        self.rng = rng
        self.kinds, self.types, self.constraints, self.rows = [], [], [], [()]
        for kind in "iib" + rng.choice("ib"):
            self.add_free(kind)
        for _ in range(rng.randint(2, 9)):
            rng.choice([self.add_function, self.add_function, self.add_truth, self.add_relation])()
        self.shown = [at for at in range(len(self.kinds)) if at == 0 or rng.random() < 0.5]

    def declare(self, kind, type_text, values_of):
        self.kinds.append(kind)
        self.types.append(type_text)
        self.rows = [(*row, value) for row in self.rows for value in values_of(row)]

    def inputs(self, kinds):
        return [self.rng.choice([at for at, each in enumerate(self.kinds) if each == kind]) for kind in kinds]

    def post(self, name, arguments, variables, defines=False):
        note = f" :: defines_var(v{self.rng.choice([variables[-1]] * 4 + variables)})" if defines else ""
        self.constraints.append(f"constraint {name}({arguments.format(*(f'v{at}' for at in variables))}){note};")

    def add_free(self, kind):
        if kind == "b":
            return self.declare("b", "bool", lambda _: [0, 1])
        values = sorted(self.rng.sample(range(-3, 5), self.rng.randint(1, 5)))
        written = "{" + ",".join(map(str, values)) + "}"
        if self.rng.random() < 0.3:
            # No bounds are inferred from the second form.
            form = self.rng.choice(["set_in(v{},{})", "set_in(v{},{})", "set_in_reif(v{},{},true)"])
            self.constraints.append(f"constraint {form.format(len(self.kinds), written)};")
            written = "int"
        self.declare("i", written, lambda _: values)

    def add_function(self):
        name, kinds, arguments, function = self.rng.choice(FUNCTIONS)
        inputs = self.inputs(kinds)
        low, high = self.rng.choice([(-2, 4), (0, 9), (-300, 300), (-10**15, 10**15)])
        self.post(name, arguments, [*inputs, len(self.kinds)], self.rng.random() < 0.7)

        def values_of(row):
            value = function(*(row[at] for at in inputs))
            return [value] if value is not None and low <= value <= high else []

        is_unbounded = high > 300 and all(abs(row[at]) < 1000 for row in self.rows for at in inputs)
        self.declare("i", "int" if is_unbounded else f"{low}..{high}", values_of)

    def add_truth(self):
        name, kinds, arguments, holds = self.rng.choice(RELATIONS)
        inputs, suffix = self.inputs(kinds), self.rng.choice(["_reif", "_reif", "_imp"])
        self.post(name + suffix, arguments + ",{}", [*inputs, len(self.kinds)], self.rng.random() < 0.7)
        allowed = {"_reif": [[0], [1]], "_imp": [[0], [0, 1]]}[suffix]
        self.declare("b", "bool", lambda row: allowed[holds(*(row[at] for at in inputs))])

    def add_relation(self):
        name, kinds, arguments, holds = self.rng.choice(RELATIONS)
        inputs = self.inputs(kinds)
        self.post(name, arguments, inputs)
        self.rows = [row for row in self.rows if holds(*(row[at] for at in inputs))]

    def text(self, goal):
        variables = [f"var {type_text}: v{at} :: {'output_var' if at in self.shown else 'var_is_introduced'};"
                     for at, type_text in enumerate(self.types)]
        shuffled = (self.rng.sample(items, len(items)) for items in (variables, self.constraints))
        return "\n".join([*itertools.chain(*shuffled), f"solve {goal};"])

    def shown_rows(self, rows):
        return sorted({tuple(row[at] for at in self.shown) for row in rows})


def solve(text, *flags):
    """The solutions, the status line, and whether missing bounds were blamed."""
    done = subprocess.run([PROGRAM, *flags, "-"], input=text, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    *solutions, status = done.stdout.replace("true", "1").replace("false", "0").split("----------\n")
    pairs = (sorted((int(at), int(value)) for at, value in re.findall(r"v(\d+) = (.*);", each)) for each in solutions)
    return [tuple(value for _, value in each) for each in pairs], status, "no bounds" in done.stderr


class RandomPrograms(unittest.TestCase):
    def check_status(self, status, was_narrowed, has_solutions):
        claim = "==========\n" if has_solutions else "=====UNSATISFIABLE=====\n"
        self.assertEqual(status, claim if not was_narrowed else "" if has_solutions else "=====UNKNOWN=====\n")

    def test_each_solution_is_listed_once(self):
        for seed in range(SEEDS):
            program = Program(random.Random(seed))
            with self.subTest(text := program.text("satisfy"), seed=seed):
                found, status, was_narrowed = solve(text, "-a")
                self.assertEqual(sorted(found), program.shown_rows(program.rows))
                self.check_status(status, was_narrowed, bool(found))

    def test_the_optimum_is_right(self):
        for seed in range(SEEDS, 2 * SEEDS):
            program = Program(random.Random(seed))
            [objective], (goal, extreme) = program.inputs("i"), program.rng.choice([("minimize", min), ("maximize", max)])
            best = extreme((row[objective] for row in program.rows), default=None)
            with self.subTest(text := program.text(f"{goal} v{objective}"), seed=seed):
                found, status, was_narrowed = solve(text)
                optimal = program.shown_rows(row for row in program.rows if row[objective] == best)
                self.assertIn(found[-1:], [[row] for row in optimal] or [[]])
                self.check_status(status, was_narrowed, bool(found))


if __name__ == "__main__":
    unittest.main()
