"""Limits, signals and terminals."""
import json
import os
import pty
import signal
import unittest

from command import QUEENS, SANITIZED, CommandTest

ENDLESS_BUILD = "var x in 1..2\nlet total = sum(sum(i * j % 7 for j in 0..<1000000) for i in 0..<1000000)\n"

GOLOMB = """var mark[25] in 0..2000
constraint increasing(mark, strict = true)
constraint alldifferent(b - a for a, b in pairs(mark))
goal minimize last(mark)
show f"length {last(mark)}"
"""

WIDE_SPACE = """state x[40] in 0..1 = 0
for i in 0..<40 {
  move f"flip {i}" { x[i] = 1 - x[i] }
}
target sum(x) == 40
goal minimize steps
"""


class Stopping(CommandTest):
    def test_a_stopped_count_is_never_bare(self):
        self.assertRegex(self.output(QUEENS, "-D", "n=24", "--count", "-t", "0.2", code=3), r"^at least \d+\n$")
        self.assertEqual(self.lines(QUEENS, "-D", "n=24", "--count", "-t", "0.2", code=3)[-1]["status"], "stopped")

    def test_a_stopped_optimisation_shows_its_best(self):
        text = self.output(GOLOMB, "-t", "20" if SANITIZED else "2", code=3)
        self.assertRegex(text, r"^length (\d+)\nobjective = \1 \(best so far.*\)\n$")

    def test_a_stopped_count_of_optima_shows_its_best(self):
        text = self.output(GOLOMB, "--count", "-t", "20" if SANITIZED else "1", code=3)
        self.assertRegex(text, r"^length (\d+)\nobjective = \1 \(best so far; the bound is \d+\)\nat least 1\n$")

    def test_a_slow_build_names_its_line(self):
        run = self.solve(ENDLESS_BUILD, "-t", "0.5", "--json")
        self.assertEqual((run.returncode, json.loads(run.stdout)["status"]), (3, "stopped"))
        self.assertIn("spec.bt:2:", run.stderr)

    def test_a_solution_outlives_a_show_that_is_stopped(self):
        run = self.solve(ENDLESS_BUILD.replace("let total =", "show"), "-t", "0.5")
        self.assertRegex(run.stdout, r"^x = [12]\n$")
        self.assertIn("`show` was stopped", run.stderr)

    def test_reading_a_huge_table_can_be_stopped(self):
        self.write("huge.csv", "a,b\n" + "1.5,2.5\n" * 5_000_000)
        run = self.solve('let table = load("huge.csv")\nvar x in 1..2', "-t", "0.05", "--json")
        self.assertEqual((run.returncode, json.loads(run.stdout)["status"]), (3, "stopped"))
        self.assertRegex(run.stderr, "^spec.bt:1:13: note: .*\nstopped at the time limit")

    def test_reading_one_huge_value_can_be_stopped(self):
        self.write("huge.json", '"' + "a" * 100_000_000 + '"')
        run = self.solve('let text = load("huge.json")\nvar x in 1..2', "-t", "0.1", "--json")
        self.assertEqual((run.returncode, json.loads(run.stdout)["status"]), (3, "stopped"))
        # The JSON parser does not poll inside a string, so a stop there ends the process from a signal handler.
        self.assertRegex(run.stderr, "^spec.bt:1:(13:)? note: .*\nstopped ")

    def test_ctrl_c_ends_a_list_in_good_order(self):
        process = self.start("var x[60] in bool", "--all", "--json")
        first = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        *solutions, closing = map(json.loads, [first, *process.stdout])
        self.assertEqual((process.wait(), closing["status"], closing["count"]), (3, "stopped", str(len(solutions))))

    @unittest.skipIf(SANITIZED, "sanitizers need more address space than any limit leaves")
    def test_the_memory_limit_stops_a_search_or_a_build(self):
        for spec in [WIDE_SPACE, "var x[15000000] in 1..9"]:
            run = self.solve(spec, "--memory-limit", "40M")
            self.assertEqual((run.returncode, run.stdout), (3, "stopped: no solution found so far\n"))
            self.assertIn("memory limit", run.stderr)


class Terminal(CommandTest):
    def on_terminal(self, spec, *options, **environment):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        terminal = {"TERM": "xterm", "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", "")}
        self.start(spec, *options, stdout=theirs, stderr=theirs, env=terminal | environment)
        os.close(theirs)
        seen = b""
        try:
            while chunk := os.read(ours, 4096):
                seen += chunk
        except OSError:  # How a terminal reports its end.
            pass
        return seen.decode()

    def test_colour_only_on_a_terminal(self):
        self.assertIn("\x1b[", self.on_terminal("var x in"))
        self.assertNotIn("\x1b[", self.on_terminal("var x in", NO_COLOR="1"))
        self.assertNotIn("\x1b[", self.solve("var x in").stderr)

    def test_progress_only_on_a_terminal(self):
        options = ["-D", "n=20", "--count", "-t", "2"]
        self.assertRegex(self.on_terminal(QUEENS, *options), r"(?s)\d s  \d+ nodes.*\r\x1b\[Kat least")
        self.assertNotIn("\r", self.solve(QUEENS, *options).stderr)


if __name__ == "__main__":
    unittest.main()
