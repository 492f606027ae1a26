"""Answers as text, JSON and CSV."""
import csv
import io
import itertools
import unittest

from command import EXAMPLES, CommandTest

SHAPES = """var n in [7]
var half in [0.5]
var third in [1/3]
var on in bool
var word in ["a, \\"b\\""]
var list[i in 0..2] in [i * 5]
var grid[r in 0..1, c in 0..1] in [r * 10 + c]
var shift[["ann", "bo"], ["mon", "tue"]] in ["day"]
var used[[(1, 2)]] in [1]
constraint on
"""

WISHES = """var x in 1..3
prefer "low": x == 1 weight 2
prefer x != v weight 5 for v in [1, 2]
"""

STAIRS = """state height in 0..3 = 0
move "one" { height += 1 }
move "two" { height += 2 }
constraint height != 1
target height == 3
goal minimize steps
"""


class Text(CommandTest):
    def test_shapes(self):
        self.assertEqual(self.output(SHAPES), """n = 7
half = 0.5
third = 1/3
on = true
word = a, "b"
list = [0, 5, 10]
grid =
   0  1
  10 11
shift =
       mon tue
  ann: day day
  bo:  day day
used = {[1, 2]: 1}
""")

    def test_three_axes_print_grid_by_grid(self):
        self.assertEqual(self.output("var c[k in 0..1, 1, 2] in [k]"), "c[0] =\n  0 0\nc[1] =\n  1 1\n")

    def test_columns_line_up_on_a_terminal(self):
        spec = 'var x in [1]\nshow [["山田", 1], ["Zoe\u0308", 2], ["Annie", 3]]'
        self.assertEqual(self.output(spec), "山田  1\nZoe\u0308   2\nAnnie 3\n")
        listed = self.output('var x[2, 2] in ["山", "ab"]', "--all")
        self.assertEqual(set(listed.splitlines()), {"", "x =", "  山 山", "  山 ab", "  ab 山", "  ab ab"})

    def test_show(self):
        spec = 'var x in [5]\nshow f"x is {x}"\nshow [["a", x], ["bcd", 100]]\nshow [x]'
        self.assertEqual(self.output(spec), "x is 5\na     5\nbcd 100\n[5]\n")

    def test_an_optimum_with_its_broken_wishes(self):
        self.assertEqual(self.output(WISHES), "x = 3\nobjective = 2 (optimal)\nbroken wishes:\n  spec.bt:2: low\n")

    def test_unique_marks_the_differences(self):
        text = self.output("var x[2] in 1..2\nconstraint x[0] == 1", "--unique", code=1)
        self.assertRegex(text, r"multiple\nthe two solutions differ in:\n  x\[1\]: [12] or [12]\n$")
        self.assertEqual(self.output("var x in [1]", "--unique"), "x = 1\nunique\n")

    def test_a_count_is_bare(self):
        self.assertEqual(self.output("var x[70] in bool", "--count"), f"{2 ** 70}\n")
        self.assertEqual(self.output("var x in 1..3\nconstraint x > 3", "--count", code=1), "0\n")

    def test_moves(self):
        self.assertEqual(self.output(STAIRS), "two\none\nobjective = 2 (optimal)\n")
        text = self.output(STAIRS.replace("height != 1", "height != 3"), code=1)
        self.assertEqual(text, "no solution\n3 states can be reached, and none meets the target\n")

    def test_a_failing_show_is_an_error_that_keeps_the_solution(self):
        run = self.solve("var x in [0]\nshow 1 // x")
        self.assertEqual((run.returncode, run.stdout), (2, "x = 0\n"))
        self.assertIn("spec.bt:2:", run.stderr)


class Json(CommandTest):
    def test_shapes(self):
        solution, closing = self.lines(SHAPES)
        self.assertEqual(solution["solution"], {
            "n": 7, "half": 0.5, "third": "1/3", "on": True, "word": 'a, "b"', "list": [0, 5, 10],
            "grid": [[0, 1], [10, 11]], "shift": {name: {"mon": "day", "tue": "day"} for name in ["ann", "bo"]},
            "used": {"1,2": 1},
        })
        self.assertEqual((closing["status"], closing["count"]), ("solved", "1"))
        self.assertGreaterEqual(closing["stats"].keys(), {"nodes", "seconds"})

    def test_keys_that_are_written_alike_are_refused(self):
        for keys, mention in [('[1, "1"]', 'both "1"'), ('[("a,b", "c"), ("a", "b,c")]', 'both "a,b,c"')]:
            spec = f"var x[{keys}] in 1..2\n"
            self.assert_error(self.solve(spec, "--json"), "`x` has the keys", mention)
            self.assertEqual(self.lines(spec, "--count")[-1]["count"], "4")
        self.assert_error(self.solve(spec + 'given x = {"a,b,c": 1}'), "spec.bt:2", mention)

    def test_broken_wishes(self):
        closing = self.lines(WISHES.replace("weight 2", "weight 9"))[-1]
        self.assertEqual((closing["status"], closing["objective"]), ("optimal", 5))
        [wish] = closing["broken"]
        self.assertEqual((wish["file"], wish["line"], wish["where"]), ("spec.bt", 3, "v = 1"))

    def test_a_ranked_objective_is_a_list(self):
        self.assertEqual(self.lines("var x in 1..3\ngoal minimize (-x, x / 2)")[-1]["objective"], [-3, 1.5])

    def test_moves_and_path(self):
        path = [{"height": height} for height in [0, 2, 3]]
        self.assertEqual(self.lines(STAIRS)[0]["solution"], {"moves": ["two", "one"], "path": path})


class Csv(CommandTest):
    def rows(self, spec, *options):
        return list(csv.reader(io.StringIO(self.output(spec, "--csv", *options))))

    def test_shapes(self):
        self.assertEqual(self.rows(SHAPES), [
            ["n", "7"], ["half", "0.5"], ["third", "1/3"], ["on", "true"], ["word", 'a, "b"'], [],
            ["key", "list"], ["0", "0"], ["1", "5"], ["2", "10"], [],
            ["grid", "0", "1"], ["0", "0", "1"], ["1", "10", "11"], [],
            ["shift", "mon", "tue"], ["ann", "day", "day"], ["bo", "day", "day"], [],
            ["key", "used"], ["1,2", "1"],
        ])

    def test_each_objective_has_its_cell(self):
        self.assertEqual(self.rows("var x in 1..3\ngoal minimize (-x, x / 2)")[-1], ["objective", "-3", "1.5", "optimal"])

    def test_formulas_stay_text(self):
        spec = 'var x[["=A1"], ["@b"]] in ["+1+2"]\nvar n in [-3]\n'
        self.assertEqual(self.rows(spec), [["x", "'@b"], ["'=A1", "'+1+2"], [], ["n", "-3"]])
        self.assertEqual(self.output(spec + 'show "-2+3"\nshow "a;=1"', "--csv"), '\'-2+3\n"a;=1"\n')

    def test_text_stays_text_in_every_place(self):
        for text in ["=1+1", " @A1", "\\n=1", "\\t-2", "＝1"]:
            word = f'"{text}"'
            for spec, options in [
                (f"var x[[{word}]] in [{word}, {word} + 'b']\nvar y[5] in bool", ["--all"]),
                (f"var x in [{word}, {word} + 'b']", ["--unique"]),
                (f"var x in [1]\nshow [[{word}]]\nshow {{{word}: {word}}}", []),
                (f"var x in [1]\nprefer {word}: x == 2", []),
                (f"var x in [1]\nconstraint {word}: x == 2", []),
                (f"state x in 0..1 = 0\nmove {word} {{ x = 1 }}\ntarget x == 1", []),
            ]:
                with self.subTest(spec):
                    cells = [cell for row in csv.reader(io.StringIO(self.solve(spec, "--csv", *options).stdout)) for cell in row]
                    holders = [cell for cell in cells if text[-2:] in cell]
                    self.assertTrue(holders)
                    self.assertEqual({cell[0] for cell in holders}, {"'"})


class Listing(CommandTest):
    """After its first few solutions, a list is written by a quicker route."""

    def test_each_solution_of_a_list_reads_as_it_does_alone(self):
        domains = {"a": ['"x"', '"é, y"'], "b[0]": ['"p"', '"qq"'], "c[0, 1]": ["10", "20"], "d": ["-5", "100000"]}
        for cells in ["[10, 20]", "[10, 20, 5]"]:
            spec = f'var a in ["x", "é, y"]\nvar b[1] in ["p", "qq"]\nvar c[1, 2] in {cells}\nvar d in [-5, 100000]\n'
            spec += "constraint c[0, 0] == 10 and c[0, 1] > 5\n"
            for options in [[], ["--csv"], ["--json"]]:
                listed = self.output(spec, "--all", *options)
                for values in itertools.product(*domains.values()):
                    fixed = "".join(f"constraint {name} == {value}\n" for name, value in zip(domains, values))
                    self.assertIn(self.output(spec + fixed, *options).split('{"status"')[0], listed)


class Reasons(CommandTest):
    CYCLE = 'var a, b, c in 1..9\nconstraint a < b\nconstraint c > 2\nconstraint "back": b < a + k for k in [0]\n'

    def test_text_shows_a_conflict_unasked(self):
        self.assertRegex(
            self.output(self.CYCLE, code=1),
            r"^no solution\nthese cannot all hold:\n  spec.bt:2: .*a < b\n  spec.bt:4: back \(k = 0\)\n$",
        )

    def test_json_shows_one_when_asked(self):
        self.assertNotIn("conflict", self.lines(self.CYCLE, code=1)[-1])
        self.assertEqual([entry["line"] for entry in self.lines(self.CYCLE, "--explain", code=1)[-1]["conflict"]], [2, 4])

    def test_clues_are_named_by_their_cells(self):
        spec = 'var x[3] in 1..3\ngiven x = "121"\nconstraint alldifferent(x)\n'
        self.assertIn("spec.bt:2: given x[0] = 1, x[2] = 1\n", self.output(spec, "--explain", code=1))

    def test_a_long_conflict_is_folded_by_line(self):
        spec = 'var x[9] in bool\nconstraint "off": not x[i] for i in 0..8\nconstraint "some": any(x)\n'
        passes = "; ".join(f"i = {i}" for i in range(9))
        self.assertEqual(self.output(spec, code=1).splitlines()[2:], [f"  spec.bt:2: off ({passes})", "  spec.bt:3: some"])

    def test_an_impossible_roster_names_its_day(self):
        staff = (EXAMPLES / "data/staff.csv").read_text().split()[1:]
        self.write("away.csv", "name,day,request,shift,weight\n" + "".join(f"{name},17,absent,,\n" for name in staff[:6]))
        run = self.btlang(str(EXAMPLES / "roster.bt"), "-D", "requests=@away.csv", "--explain")
        verdict, _, *members = run.stdout.splitlines()
        self.assertEqual(verdict, "no solution")
        self.assertIn(len(members), range(1, 9))
        for member in members:
            self.assertIn("day 17", member)

    def test_plain_trace(self):
        spec = 'var x[2] in 1..2\nconstraint "falls": x[0] > x[1]\n'
        self.assertEqual(self.output(spec, "--plain", "--trace"), """x[0] = 1
  x[1] = 1  fails "falls" (spec.bt:2)
  x[1] = 2  fails "falls" (spec.bt:2)
  backtrack: no value is left for x[1]
x[0] = 2
  x[1] = 1
  solution
x = [2, 1]
""")
        self.assertEqual(len(self.lines(spec, "--trace")), 2)


if __name__ == "__main__":
    unittest.main()
