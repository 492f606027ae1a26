"""Runs every example, and every spec and command that the README and docs/ show.

In a page, a block marked `bt` must run without an error. A block marked `bt NAME` or `csv NAME` is saved under
that name. In a block marked `console`, each `$ btlang ...` must print what follows it, where `...` is any text.
"""
import re
import shlex
import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

from command import EXAMPLES, ROOT, CommandTest  # noqa: E402

PENCIL_PUZZLES = [
    "cryptarithm", "kakuro", "kenken", "killer_sudoku", "masyu", "nonogram", "nurikabe", "star_battle", "sudoku",
    "thermo_sudoku",
]

EXPECTED = {
    "bmo": r"^288\n$",
    "cryptarithm": r"^9567 \+ 1085 = 10652\n",
    "delivery": r"^depot( > \w+){11} > depot\nobjective = 82 ",
    "flexible_job_shop": r"^(\w+ +[a-z.]{13}\n){4}objective = 13 ",
    "job_shop": r"^(\w+ +[a-z.]{20}\n){4}objective = 20 ",
    "knapsack": r"9.4 kg\nobjective = 465 ",
    "menu": r"^(\w{3}  .* \d\.\d\d\n){7}objective = 22.85 ",
    "pentominoes": r"^(([A-Z] ){9}[A-Z]\n){6}$",
    "queens": r"^((\. )*Q( \.)*\n){8}$",
    "roster": r"^day .* 28\n(\w+( +[ELN.]){28}\n){10}objective = 6 ",
    "sudoku": r"^5 6 4 \| 1 3 9 \| 2 8 7\n",
    "time_windows": r"^(van \d, +\d+ crates: .*\n){3}objective = 66.3 ",
    "timetable": r"^(\d\w Mon .*\n( \d( +[a-z-]+){5}\n){4}){3}objective = 0 ",
}

BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.M | re.S)


class Examples(CommandTest):
    def test_each_is_solved_without_a_warning(self):
        for path in sorted(EXAMPLES.glob("*.bt")):
            with self.subTest(path.name):
                run = self.btlang(str(path))
                self.assertEqual((run.returncode, run.stderr), (0, ""))
                self.assertRegex(run.stdout, EXPECTED.get(path.stem, r"\S"))

    def test_each_pencil_puzzle_has_one_solution(self):
        for name in PENCIL_PUZZLES:
            with self.subTest(name):
                self.assertEqual(self.btlang(str(EXAMPLES / f"{name}.bt"), "--count").stdout, "1\n")

    def test_the_variant_needs_its_own_rule(self):
        clues = re.search(r'given grid = """(.*)"""', (EXAMPLES / "thermo_sudoku.bt").read_text(), re.S)[1]
        self.assertIn("multiple", self.btlang(str(EXAMPLES / "sudoku.bt"), "--unique", "-D", f"grid={clues}").stdout)

    def test_known_counts(self):
        self.assertEqual(self.btlang(str(EXAMPLES / "queens.bt"), "--count").stdout, "92\n")
        # Two tilings, each in four positions.
        strip = self.btlang(str(EXAMPLES / "pentominoes.bt"), "--count", "-D", "height=3", "-D", "width=20")
        self.assertEqual(strip.stdout, "8\n")

    def test_spaces_around_the_rows_of_a_dotted_maze_change_nothing(self):
        self.write("clean.txt", "..#.\n#...\n..#.\n")
        self.write("spaced.txt", "..#.  \n#...  \n..#.  \n  \n")
        maze = str(EXAMPLES / "maze.bt")
        clean, spaced = (self.btlang(maze, "-D", f"maze=@{name}.txt") for name in ["clean", "spaced"])
        self.assertIn("objective = 5 ", clean.stdout)
        self.assertEqual(spaced.stdout, clean.stdout)

    def test_the_roster_takes_its_size_from_its_tables(self):
        self.write("staff.csv", "Name\nAnn\nBo\n")
        self.write("demand.csv", "day,shift,least,most\nMon,night,1,1\nTue,early,1,1\n")
        self.write("requests.csv", "name,day,request,shift,weight\nAnn,Tue,absent,,\nBo,Mon,want,night,2\n")
        tables = [f"-D{name}=@{name}.csv" for name in ["staff", "demand", "requests"]]
        run = self.btlang(str(EXAMPLES / "roster.bt"), *tables)
        self.assertRegex(run.stdout, r"Ann +N +\.\nBo +\. +E\nobjective = 2 ")


class Pages(CommandTest):
    def check_commands(self, transcript):
        for command, shown in re.findall(r"^\$ btlang (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.M):
            run = self.btlang(*shlex.split(command, comments=True))
            pattern = "(?s:.*)".join(map(re.escape, re.split(r"\.\.\.\n?", shown.rstrip())))
            self.assertRegex((run.stdout + run.stderr).rstrip(), rf"\A{pattern}\Z", command)

    def test_their_specs_and_commands(self):
        (self.folder / "examples").symlink_to(EXAMPLES)
        checked = 0
        for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")]):
            text = page.read_text()
            for kind, name, body in BLOCK.findall(text):
                with self.subTest(page=page.name, block=body[:60]):
                    if name:
                        self.write(name, body)
                    if kind == "console":
                        self.check_commands(body)
                    elif kind == "bt" and not (name and f"$ btlang {name}" in text):
                        run = self.solve(body)
                        self.assertIn(run.returncode, [0, 1], run.stderr)
                    checked += kind in ["bt", "console"]
        self.assertGreater(checked, 0)


if __name__ == "__main__":
    unittest.main()
