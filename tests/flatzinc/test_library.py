"""Tests btlang's MiniZinc library with both compilers, against the definitions in MiniZinc's own library."""
import functools
import json
import re
import unittest

from compilers import CurrentCompiler, SystemCompiler, solve

DIGITS = "array[1..3] of var 0..3: x"
WORD = "array[1..3] of var 0..4: x"
TASKS = "array[1..3] of var 0..2: s; array[1..3] of var 0..2: d"
OPTIONAL_TASKS = "array[1..3] of var opt 0..2: s; var 0..2: d"
GRAPH = "array[1..4] of var bool: n; array[1..4] of var bool: e"

# The predicate that reaches the solver, the variables, and the constraint.
GLOBALS = [
    ("fzn_all_different_int", DIGITS, "all_different(x)"),
    ("btlang_all_different_except", DIGITS, "all_different_except_0(x)"),
    ("btlang_all_different_except", DIGITS, "all_different_except(x, {1, 3, 9})"),
    ("btlang_circuit", "array[3..6] of var 2..6: x", "circuit(x)"),
    ("btlang_subcircuit", "array[0..3] of var 0..4: x", "subcircuit(x)"),
    ("btlang_inverse", "array[0..1] of var 4..6: f; array[5..6] of var 0..2: g", "inverse(f, g)"),
    ("btlang_table_int", "var 0..3: x; var 0..3: y", "table([x, y], [|1, 2|3, 0|1, 2|7, 1|])"),
    ("btlang_table_bool", "var bool: p; var bool: q", "table([p, q], [|true, false|false, true|])"),
    ("btlang_regular", WORD, "regular(x, 3, 2, [|1, 2|3, 0|1, 3|], 1, {1, 3})"),
    ("btlang_regular", WORD, "regular(x, 2, 2..3, array2d(1..2, 2..3, [1, 2, 1, 0]), 2, {1})"),
    ("btlang_regular", "array[1..3] of var 1..3: x", 'regular(x, "1* (2 | 3 1)")'),
    ("fzn_disjunctive", TASKS, "disjunctive(s, d)"),
    ("fzn_disjunctive", TASKS, "disjunctive_strict(s, d)"),
    ("fzn_cumulative", "array[1..3] of var 0..2: s; var 0..2: d; var 0..2: r; var -1..3: most",
     "cumulative(s, [d, 2, 0], [2, r, 9], most)"),
    ("fzn_disjunctive", OPTIONAL_TASKS, "disjunctive(s, [d, 2, 1])"),
    ("fzn_disjunctive", OPTIONAL_TASKS, "disjunctive(s, [d + 1, 2, 1])"),
    ("fzn_cumulative", OPTIONAL_TASKS, "cumulative(s, [d, 2, 2], [1, 1, 2], 2)"),
    ("btlang_connected", GRAPH, "connected([1, 2, 3, 3], [2, 3, 1, 4], n, e)"),
    ("fzn_if_then_else_var_int", "var 0..3: x; var -1..2: y; var 0..4: z",
     "z = if x > 2 then y elseif y != 0 then x div y else 4 endif"),
]
# MiniZinc's own library refuses to reify `connected`, with every solver.
REIFIABLE = [row for row in GLOBALS if row[0] != "btlang_connected"]


def model_of(variables, constraint):
    return f'include "globals.mzn"; {variables}; constraint {constraint};'


@functools.cache
def by_definition(variables, constraint):
    compiler = SystemCompiler()
    return compiler.solutions(*compiler.flatten(model_of(variables, constraint), "-G", "std"))


class Library:
    """The tests for any compiler."""

    def solutions(self, model):
        return self.compiler.solutions(*self.compiler.flatten(model))

    def check_with_truth(self, form, allows):
        for _, variables, constraint in REIFIABLE:
            with self.subTest(constraint):
                holding = set(by_definition(variables, constraint))
                expected = [json.dumps(json.loads(each) | {"b": truth}, sort_keys=True)
                            for each in by_definition(variables, "true") for truth in (False, True)
                            if allows(truth, each in holding)]
                found = self.solutions(model_of(f"{variables}; var bool: b", form.format(constraint)))
                self.assertCountEqual(found, expected)

    def test_each_global_reaches_the_solver_whole(self):
        for predicate, variables, constraint in GLOBALS:
            with self.subTest(constraint):
                flatzinc, output_model = self.compiler.flatten(model_of(variables, constraint))
                self.assertIn(f"constraint {predicate}(", flatzinc)
                self.assertTrue(by_definition(variables, constraint))
                self.assertCountEqual(self.compiler.solutions(flatzinc, output_model), by_definition(variables, constraint))

    def test_each_global_may_be_reified(self):
        self.check_with_truth("b <-> ({})", lambda truth, holds: truth == holds)

    def test_each_global_may_be_half_reified(self):
        self.check_with_truth("b \\/ ({})", lambda truth, holds: truth or holds)

    def test_a_reified_table_reaches_the_solver_whole(self):
        flatzinc, _ = self.compiler.flatten(model_of(DIGITS + "; var bool: b", "b <-> table(x, [|1, 2, 3|2, 2, 2|])"))
        self.assertIn("constraint btlang_table_int_reif(", flatzinc)

    def test_one_node_is_no_circuit(self):
        self.assertEqual(self.solutions(model_of("array[1..1] of var 1..1: x", "circuit(x)")), [])
        self.assertEqual(self.solutions(model_of("array[1..1] of var 1..2: x; var bool: b", "b <-> circuit(x)")),
                         ['{"b": false, "x": [1]}', '{"b": false, "x": [2]}'])

    def test_a_reified_global_propagates(self):
        """Trying the least values first, a check alone would fail 3^30 times or more."""
        for constraint in ["b <-> regular(x, 1, 3, [|0, 0, 1|], 1, {1})",
                           "b <-> regular(x, 1, 2..4, array2d(1..1, 2..4, [0, 0, 1]), 1, {1})",
                           "b xor regular(x, 2, 30, array2d(1..2, 1..30, [2 | i in 1..29] ++ [1] ++ [2 | i in 1..30]), 1, {2})",
                           "b <-> circuit(x)", "b <-> subcircuit(x)"]:
            with self.subTest(constraint):
                search = "seq_search([bool_search([b], input_order, indomain_max), int_search(x, input_order, indomain_min)])"
                model = model_of("array[1..30] of var 1..30: x; var bool: b", constraint) + f"solve :: {search} satisfy;"
                printed = solve(self.compiler.flatten(model)[0], "-s")
                self.assertIn("b = true;", printed)
                self.assertLess(int(re.search(r"failures=(\d+)", printed)[1]), 1000)

    def test_membership_of_a_wide_set_stays_small(self):
        for members, inside in [("1000..5000000", [1000]), ("0..infinity", [0, 1000]), ("-infinity..0", [-1, 0]),
                                ("(-infinity..-1 union 5..infinity)", [-1, 1000])]:
            with self.subTest(members):
                model = f"var {{-1, 0, 1000, 6000000}}: x; var bool: b; constraint x in {members} \\/ b;"
                flatzinc, output_model = self.compiler.flatten(model)
                self.assertLess(len(flatzinc), 2000)
                found = map(json.loads, self.compiler.solutions(flatzinc, output_model))
                self.assertCountEqual([each["x"] for each in found if not each["b"] and each["x"] <= 1000], inside)

    def test_set_variables(self):
        self.assertEqual(len(self.solutions("var set of 1..4: s; constraint card(s) = 2 /\\ 1 in s;")), 3)
        self.assertEqual(len(self.solutions("var set of 1..2: s; var 1..3: x; constraint 1 in s \\/ x in s;")), 7)

    def test_an_empty_array_of_set_variables(self):
        self.assertEqual(self.solutions("array[1..0] of var set of 1..3: s;"), ['{"s": []}'])


class WithTheSystemsCompiler(Library, unittest.TestCase):
    compiler = SystemCompiler()


class WithTheCurrentCompiler(Library, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.compiler = CurrentCompiler()
        cls.addClassCleanup(cls.compiler.close)


if __name__ == "__main__":
    unittest.main()
