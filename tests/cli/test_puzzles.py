"""--each and --generate."""
import random
import subprocess
import unittest

from command import LATIN, QUEENS, CommandTest

PUZZLES = "12....3..\n11.......\n1........\n"


class Each(CommandTest):
    def test_a_line_for_each_puzzle(self):
        self.assertEqual(self.output(LATIN, "--each", "-", stdin="12....3..\n"), "123231312\n")
        self.assertEqual(self.output(LATIN, "--each", "-", "--count", stdin=PUZZLES, code=1), "1\n0\n4\n")
        self.assertEqual(self.output(LATIN, "--each", "-", "--unique", stdin=PUZZLES, code=1), "unique\nno solution\nmultiple\n")

    def test_a_damaged_puzzle_keeps_its_place(self):
        text = self.output(LATIN, "--each", self.write("set.txt", "Set 1\n12....3..\n12.x..3..\n21....3.."), code=2)
        self.assertRegex(text, r"^123231312\nerror: line 3: 'x' .*\n213132321\n$")

    def test_json(self):
        solved, unsolved, damaged = self.lines(LATIN, "--each", "-", stdin="12....3..\n11.......\n12345678\n", code=2)
        self.assertEqual(solved, {"line": 1, "status": "solved", "count": "1", "solution": {"grid": [[1, 2, 3], [2, 3, 1], [3, 1, 2]]}})
        self.assertEqual(unsolved, {"line": 2, "status": "unsatisfiable", "count": "0"})
        self.assertEqual((damaged["line"], damaged["status"]), (3, "error"))

    def test_json_gives_each_optimum(self):
        spec = 'var x[2] in 1..3\ngiven x = ".."\ngoal maximize x[0] + x[1] / 2\n'
        self.assertEqual([line["objective"] for line in self.lines(spec, "--each", "-", stdin="1.\n.2\n")], [2.5, 4])
        self.assertNotIn("objective", self.lines(spec, "--each", "-", "--one", stdin="1.\n")[0])

    def test_long_values_are_spaced(self):
        spec = 'var x[3] in 9..11\ngiven x = ". . ."\nconstraint alldifferent(x)\n'
        self.assertEqual(self.output(spec, "--each", "-", stdin="10 . 9\n"), "10 11 9\n")

    def test_other_givens_keep_their_clues(self):
        spec = 'var x[2], y[2] in 1..3\ngiven x = ".."\ngiven y = ".."\nconstraint x[1] == y[1]\n'
        self.assert_error(self.solve(spec, "--each", "-"), "this spec has 2")
        self.assertEqual(self.output(spec, "--each", "-", "-D", "y=12", stdin="3.\n"), "32\n")
        self.assert_error(self.solve(QUEENS, "--each", "-"), "needs a spec with a `given`")

    def test_threads_keep_the_order(self):
        answers = {"12....3..": "123231312", "21....3..": "213132321", "13....2..": "132321213", "11.......": "no solution"}
        puzzles = random.Random(1).choices(list(answers), k=100_000)
        self.write("many.txt", "\n".join(puzzles))
        for threads in ["1", "4"]:
            lines = self.output(LATIN, "--each", "many.txt", "-j", threads, code=1).splitlines()
            self.assertTrue(lines == [answers[puzzle] for puzzle in puzzles])

    def test_an_answer_comes_before_the_next_puzzle_does(self):
        process = self.start(LATIN, "--each", "-", stdin=subprocess.PIPE)
        for _ in range(3):
            print("12....3..", file=process.stdin, flush=True)
            self.assertEqual(process.stdout.readline(), "123231312\n")
        process.terminate()
        self.assertEqual((process.stdout.read(), process.wait()), ("stopped\n", 3))


class Generate(CommandTest):
    def test_puzzles_read_back_as_unique(self):
        puzzles = self.output(LATIN, "-D", "n=5", "--generate", "6", "--seed", "1")
        self.assertRegex(puzzles, r"^([1-5.]{25}\n){6}$")
        self.assertEqual(self.output(LATIN, "-D", "n=5", "--each", "-", "--unique", stdin=puzzles), "unique\n" * 6)
        self.assertEqual(self.output(LATIN, "-D", "n=5", "--generate", "6", "--seed", "1", "-j", "1"), puzzles)

    def test_says_why_it_cannot(self):
        self.assert_error(self.solve(QUEENS, "--generate", "1"), "needs a spec with a `given`")
        run = self.solve(LATIN + "constraint grid[0, 0] == grid[0, 1]\n", "--generate", "1")
        self.assertEqual((run.returncode, run.stdout), (1, ""))
        self.assertIn("no solution", run.stderr)


if __name__ == "__main__":
    unittest.main()
