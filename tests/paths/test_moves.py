"""Problems of moves, through the command."""
import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from command import EXAMPLES, ROOT, CommandTest  # noqa: E402

MAZE = (EXAMPLES / "maze.bt").read_text()
SPECS = ROOT / "tests" / "bench" / "specs"

FIFTEEN = """param start = [[14, 15, 8, 12], [10, 11, 9, 13], [2, 6, 5, 1], [3, 7, 4, 0]]
state tile[4, 4] in 0..15 = start
state r, c in 0..3 = 3
for dr, dc in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
  move (dr, dc) { tile[r, c] = tile[r + dr, c + dc]; tile[r + dr, c + dc] = 0; r += dr; c += dc }
}
target flat(tile) == [(k + 1) % 16 for k in 0..15]
"""


class MazeTest(CommandTest):
    def test_line_ends_and_empty_lines_change_nothing(self):
        for text in [b"S.#\n#.E\n", b"S.#\r\n#.E\r\n\r\n\r\n", b"S.#\n#.E"]:
            (self.folder / "maze.txt").write_bytes(text)
            self.assertEqual(self.output(MAZE, "-D", "maze=@maze.txt"), "S*#\n#*E\nobjective = 3 (optimal)\n")

    def test_a_ragged_or_empty_maze_is_an_error(self):
        self.assert_error(self.solve(MAZE, "-D", "maze=...\n.\n..."), "spec.bt:", "line 2")
        self.assert_error(self.solve(MAZE, "-D", "maze="), "the maze is empty")

    def test_no_way_through_says_how_many_states_there_are(self):
        self.assertIn("2 states", self.output(MAZE, "-D", "maze=S.#E", code=1))


class LargeSpaceTest(CommandTest):
    """Breadth first would need far more than this memory."""

    def path(self, spec, *options):
        return self.lines(spec, "--memory-limit", "100M", *options)[0]["solution"]["path"]

    def test_a_knights_tour(self):
        path = self.path((SPECS / "knight.bt").read_text(), "--one", "-D", "height=10", "-D", "width=10")
        self.assertEqual(len({(state["r"], state["c"]) for state in path}), 100)

    def test_peg_solitaire(self):
        board = "\n".join(["##ooo##"] * 2 + ["ooooooo", "ooo.ooo", "ooooooo"] + ["##ooo##"] * 2)
        self.assertEqual(len(self.path((SPECS / "pegs.bt").read_text(), "--one", "-D", f"board={board}")), 32)

    def test_a_fifteen_puzzle(self):
        self.assertEqual(self.path(FIFTEEN)[-1]["tile"][3], [13, 14, 15, 0])

    def test_a_search_that_outgrows_its_memory_says_so(self):
        closing = self.lines(FIFTEEN + "goal minimize steps", "--memory-limit", "40M", code=3)[-1]
        self.assertEqual(closing["status"], "stopped")
        self.assertGreater(closing["bound"], 10)

    def test_a_count_without_cycles_goes_on_without_memory(self):
        spec = (SPECS / "knight.bt").read_text()
        self.assertEqual(self.output(spec, "-D", "width=5", "--memory-limit", "12M"), "304\n")


class CostTest(CommandTest):
    def test_a_negative_cost_in_some_state_names_its_place(self):
        spec = 'state x in 0..3 = 0\nmove "up" cost 1 - x { x += 1 }\ntarget x == 3\n'
        self.assert_error(self.solve(spec), "spec.bt:2:16:", "negative")


if __name__ == "__main__":
    unittest.main()
