"""The page that --html writes, in a real browser."""
import sys
import unittest
from pathlib import Path

from browser import CHROMIUM, Browser

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from command import EXAMPLES, CommandTest  # noqa: E402


@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class PageTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.events_of("Runtime.exceptionThrown"), [])
        requests = [event["request"]["url"] for event in self.browser.events_of("Network.requestWillBeSent")]
        self.assertEqual(requests, [(self.folder / "page.html").as_uri()])

    def open(self, spec, *options, code=0, scheme="light"):
        run = self.btlang(str(spec), "--html", "page.html", *options)
        self.assertEqual(run.returncode, code, run.stderr)
        self.browser.open(self.folder / "page.html", scheme)

    def each(self, selector, expression="element.textContent"):
        return self.browser.evaluate(f"[...document.querySelectorAll({selector!r})].map((element) => {expression})")

    def text(self, selector):
        return "".join(self.each(selector))

    def pieces(self, selector=".piece"):
        return self.each(selector, "element.dataset.square")

    def test_queens_step_forward_and_back(self):
        self.open(EXAMPLES / "queens.bt", "-D", "n=4", "--plain")
        self.assertEqual(self.pieces(), ["1,0", "3,1", "0,2", "2,3"])

        self.browser.press("ArrowRight", 4)
        self.assertEqual(self.pieces(), ["0,0", "1,1"])
        self.assertEqual(self.pieces(".piece.rejected"), ["1,1"])
        self.assertIn("queen[1] = 1", self.text("#caption"))
        self.assertIn('constraint "falling diagonals"', self.text(".line.failing"))
        self.assertEqual(self.each(".node text"), ["start", "0", "0", "1"])
        drawn = "#caption, .piece, .node, .failing"
        failure = self.each(drawn, "element.outerHTML")

        self.browser.press("ArrowRight")
        self.assertEqual(self.pieces(), ["0,0", "2,1"])
        self.assertEqual(self.each(".line.failing"), [])
        self.browser.press("ArrowRight", 5)
        self.assertIn("backtrack and undo queen[1] = 2", self.text("#caption"))

        self.browser.press("ArrowLeft", 6)
        self.assertEqual(self.each(drawn, "element.outerHTML"), failure)
        self.browser.press("End")
        self.assertEqual(self.text("#caption"), "A solution.")
        self.assertEqual(self.text("#note"), "The whole search is shown.")

    def test_play_and_pause(self):
        self.open(EXAMPLES / "queens.bt", "--plain")
        self.browser.press(" ")
        self.assertEqual(self.text("#play"), "Pause")
        self.browser.evaluate("new Promise((done) => setInterval(() => position >= 3 && done(), 20))")
        self.browser.press(" ")
        paused = self.text("#counter")
        self.browser.evaluate("new Promise((done) => setTimeout(done, 400))")
        self.assertEqual((self.text("#play"), self.text("#counter")), ("Play", paused))

    def test_sudoku_marks_clues_and_blocks_and_says_where_it_is_cut(self):
        self.open(EXAMPLES / "sudoku.bt", "--plain")
        self.assertEqual(self.text("td")[:9], "564139287")
        self.assertEqual(self.text("td.clue")[:6], "537427")
        self.assertEqual(len(self.each("td.edge-left")), 27)
        self.assertIn("cut after 5000 steps", self.text("#note"))
        self.browser.press("ArrowRight", 2)
        self.assertEqual(self.each("td.rejected", "element.dataset.variable"), ["1"])
        self.assertEqual(len(self.text("td")), len(self.each("td.clue")) + 1)

    def test_propagation_shows_what_it_forces(self):
        self.open(self.write("spec.bt", "var x, y, z in 1..3\nconstraint x < y\nconstraint y < z\n"))
        self.browser.press("ArrowRight")
        self.assertEqual(self.each("td.deduced"), ["1", "2", "3"])

    def test_a_maze_is_drawn_as_its_spec_shows_it(self):
        self.open(EXAMPLES / "maze.bt", "-D", "maze=S#E\n...")
        self.assertEqual(self.each(".route", "element.getAttribute('points')"), ["0.5,0.5 0.5,1.5 1.5,1.5 2.5,1.5 2.5,0.5"])
        self.assertEqual(self.each(".walls", "element.getAttribute('d')"), ["M1 0h1v1h-1z"])
        self.browser.press("ArrowRight", 5)
        self.assertIn('grid[r, c] != "#"', self.text(".line.failing"))

    def test_tasks_are_drawn_on_their_machines(self):
        self.open(self.write("spec.bt", """var start[3] in 0..9
            constraint "saw": no_overlap(start, [1, 2, 3])
            constraint start[2] == 0 and start[0] == 5 and start[1] < 4"""))
        self.assertEqual(self.each(".task title"), ["start[2] = 0", "start[1] = 3", "start[0] = 5"])
        widths = self.each(".task rect", "element.width.baseVal.value")
        self.assertEqual([round(width / widths[-1], 2) for width in widths], [3, 2, 1])
        self.assertIn("saw", self.text("#picture"))

    def test_other_states_are_a_strip_of_tables(self):
        self.open(EXAMPLES / "hanoi.bt")
        self.assertEqual(self.each("figure table")[::7], ["000", "222"])

    def test_no_solution_shows_the_conflict_and_the_whole_search(self):
        self.open(EXAMPLES / "queens.bt", "-D", "n=3", "--plain", code=1)
        self.assertEqual((self.text("#summary"), self.pieces()), ("no solution", []))
        self.assertIn("rising diagonals", self.text(".report"))
        self.browser.press("End")
        self.assertIn("the search is over", self.text("#caption"))

    def test_the_users_text_stays_text(self):
        markup = "<!--<script></script><img src=x onerror='window.ran=1'>"
        name = self.write("<img src=x onerror=ran=1>.bt", f"""var x[["<b>"]] in ["{markup}", "fine"]
            constraint "{markup}": x["<b>"] == "fine"
            show "{markup}" """)
        self.open(name, "--plain")
        self.assertEqual((self.text("h1"), self.text("details pre")), (name, markup + "\n"))
        self.browser.press("ArrowRight", 2)
        self.assertEqual(self.each("#caption code"), [f'x["<b>"] = {markup}', markup])
        self.assertEqual((self.each("img, b"), self.browser.evaluate("window.ran")), ([], None))

    def test_dark_follows_the_system(self):
        colours = []
        for scheme in ["light", "dark"]:
            self.open(EXAMPLES / "queens.bt", scheme=scheme)
            colours += self.each("body", "parseInt(getComputedStyle(element).backgroundColor.slice(4))")
        self.assertGreater(colours[0], 200)
        self.assertLess(colours[1], 50)

    def test_every_example_draws_its_solution_and_its_last_step(self):
        for example in sorted(EXAMPLES.glob("*.bt")):
            with self.subTest(example.name):
                self.open(example)
                self.assertTrue(self.each("#picture td, #picture svg"))
                self.browser.press("End")
                self.assertEqual(len(self.each(".node.current")), 1)
                self.assertEqual(self.browser.events_of("Runtime.exceptionThrown"), [])


if __name__ == "__main__":
    unittest.main()
