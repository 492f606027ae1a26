"""Runs small models through the real minizinc, and FlatZinc through fzn-btlang."""
import os
import re
import select
import signal
import subprocess
import tempfile
import unittest

from compilers import BUILD, COMPLETE, SEPARATOR

SOLVER = ["--solver", str(BUILD / "btlang.msc")]
UNKNOWN = "=====UNKNOWN=====\n"
# Finding a first ruler is easy, and proving one best takes far longer than any test waits.
RULER = """include "all_different.mzn"; array[1..24] of var 0..2000: mark;
  constraint forall(i in 2..24)(mark[i-1] < mark[i]);
  constraint all_different([mark[j] - mark[i] | i, j in 1..24 where i < j]);
  solve :: int_search(mark, input_order, indomain_min) minimize mark[24];"""


def run(command, text, suffix, **options):
    with tempfile.NamedTemporaryFile("w", suffix=suffix) as file:
        file.write(text)
        file.flush()
        return subprocess.run([*command, file.name], capture_output=True, text=True, timeout=60, **options)


def minizinc(model, *flags):
    done = run(["minizinc", *SOLVER, *flags], model, ".mzn")
    assert done.returncode == 0, done.stderr
    return done.stdout


def flatten(model):
    return minizinc(model, "-c", "--output-fzn-to-stdout", "--no-output-ozn")


def flatzinc(text, *flags):
    return run([BUILD / "fzn-btlang", *flags], text, ".fzn")


class Protocol(unittest.TestCase):
    def test_prints_each_kind_of_output(self):
        text = """var -2..-2: x :: output_var; var bool: b :: output_var = true;
          array [1..2] of var int: a :: output_array([0..0, 3..4]) = [x, 7];
          array [1..0] of var bool: none :: output_array([1..0]) = []; solve satisfy;"""
        expected = "x = -2;\nb = true;\na = array2d(0..0, 3..4, [-2, 7]);\nnone = array1d(1..0, []);\n"
        self.assertEqual(flatzinc(text).stdout, expected + SEPARATOR)

    def test_lists_as_many_as_asked(self):
        text = "var 1..3: x :: output_var; solve satisfy;"
        for flags, count, complete in [([], 1, False), (["-n", "2"], 2, False), (["-n", "9"], 3, True), (["-a"], 3, True)]:
            output = flatzinc(text, *flags).stdout
            self.assertEqual((output.count(SEPARATOR), output.endswith(COMPLETE)), (count, complete), flags)

    def test_follows_the_search_annotation(self):
        model = """var 1..3: x; var 1..3: y; constraint x != y; output ["\\(x)\\(y)"];
          solve :: seq_search([int_search([y], input_order, indomain_max), int_search([x], input_order, indomain_min)]) satisfy;"""
        self.assertEqual(re.findall(r"\d+", minizinc(model, "-a")), ["13", "23", "12", "32", "21", "31"])

    def test_prints_only_the_optimum_unless_asked(self):
        text = """var 1..9: x :: output_var; var 1..9: y; constraint int_lt(x, y);
          solve :: int_search([x], input_order, indomain_min, complete) maximize x;"""
        self.assertEqual(flatzinc(text).stdout, "x = 8;\n" + SEPARATOR + COMPLETE)
        for flag in ("-a", "-i"):
            values = [int(value) for value in re.findall(r"\d+", flatzinc(text, flag).stdout)]
            self.assertEqual((values[0], values[-1], values), (1, 8, sorted(set(values))))

    def test_takes_every_standard_flag(self):
        output = minizinc("var 1..9: x; solve maximize x;", "-f", "-i", "-p", "2", "-r", "7", "-s", "-t", "9000")
        self.assertIn("x = 9;\n" + SEPARATOR + COMPLETE, output)
        self.assertRegex(output, r"%%%mzn-stat: nodes=\d+")

    def test_a_time_limit_prints_the_best_so_far(self):
        self.assertRegex(flatzinc(flatten(RULER), "-t", "1000").stdout, f"^mark = .*\n{SEPARATOR}$")

    def test_a_signal_ends_the_search_cleanly(self):
        with tempfile.NamedTemporaryFile("w", suffix=".fzn") as file:
            file.write(flatten(RULER))
            file.flush()
            for sent in (signal.SIGINT, signal.SIGTERM):
                with subprocess.Popen([BUILD / "fzn-btlang", "-i", file.name], stdout=subprocess.PIPE, text=True) as process:
                    printed_in_time = select.select([process.stdout], [], [], 30)[0]
                    process.send_signal(sent)
                    self.assertTrue(process.communicate(timeout=30)[0].endswith(SEPARATOR))
                    self.assertTrue(printed_in_time)
                    self.assertEqual(process.returncode, 0)

    def test_times_that_chase_each_other_round_a_cycle_are_settled(self):
        model = """array[1..3] of var 1..4: next; array[1..4] of var 0..500000: time; array[1..3] of var 0..500000: wait;
          constraint forall(i in 1..3)(next[i] != i /\\ time[i] + wait[i] + 1 = time[next[i]]); output ["\\(time[4])"];
          solve :: int_search(next, input_order, indomain_min) minimize time[4];"""
        self.assertEqual(minizinc(model), "1\n" + SEPARATOR + COMPLETE)

    def test_a_closed_pipe_is_quiet_and_a_full_disk_an_error(self):
        endless = "var 1..1000000000000: x :: output_var; solve satisfy;"
        for redirection, status, error in [("| head -1", 128 + signal.SIGPIPE, "^$"), (">/dev/full", 2, "cannot write the output")]:
            done = run(["bash", "-o", "pipefail", "-c", f'"$0" -a -p 2 "$1" {redirection}', BUILD / "fzn-btlang"], endless, ".fzn")
            self.assertEqual(done.returncode, status)
            self.assertRegex(done.stderr, error)

    def test_bad_input_is_an_error(self):
        done = run(["minizinc", *SOLVER], "var 0.0..1.0: share; constraint share * share > 0.5;", ".mzn")
        self.assertNotEqual(done.returncode, 0)
        self.assertRegex(done.stderr, r"\.fzn:\d+: error: 'share' is a float variable")

    def test_works_once_installed(self):
        with tempfile.TemporaryDirectory() as prefix:
            script = BUILD / "cli" / "flatzinc" / "cmake_install.cmake"
            subprocess.run(["cmake", f"-DCMAKE_INSTALL_PREFIX={prefix}", "-P", script], check=True, capture_output=True)
            environment = {**os.environ, "MZN_SOLVER_PATH": f"{prefix}/share/minizinc/solvers"}
            model = "var set of 1..2: s; constraint card(s) = 2;"
            done = run(["minizinc", "--solver", "btlang"], model, ".mzn", env=environment)
            self.assertEqual(done.stdout, "s = 1..2;\n" + SEPARATOR, done.stderr)


class UnboundedIntegers(unittest.TestCase):
    def test_an_optimum_is_proved_where_the_objective_bounds_the_rest(self):
        model = "var int: x; var int: y; constraint x >= 1 /\\ y >= 2 /\\ x * y >= 12; solve minimize 4 * x + 3 * y;"
        self.assertEqual(minizinc(model), "x = 3;\ny = 4;\n" + SEPARATOR + COMPLETE)

    def test_a_large_solution_is_found(self):
        model = "var int: x; var bool: b; constraint b -> x = 5000000000; constraint not b -> x = 5000000000;"
        self.assertIn("x = 5000000000;", minizinc(model))

    def test_no_optimum_is_claimed_for_an_unbounded_objective(self):
        done = flatzinc("var int: x :: output_var; solve :: int_search([x], input_order, indomain_max, complete) maximize x;")
        self.assertTrue(done.stdout.endswith(SEPARATOR))
        self.assertIn("no bounds", done.stderr)

    def test_a_solution_beyond_64_bits_is_not_called_impossible(self):
        text = "var int: x; constraint int_lin_le([-1, 4611686018427387904], [x, 4], 0); solve satisfy;"
        self.assertEqual(flatzinc(text).stdout, UNKNOWN)


if __name__ == "__main__":
    unittest.main()
