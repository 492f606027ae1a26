"""The command line, and the inputs that it names."""
import re
import unittest

from command import LATIN, QUEENS, ROOT, CommandTest


class Options(CommandTest):
    def test_goals_replace_the_stated_one(self):
        spec = "var x in 1..3\ngoal count\n"
        self.assertEqual(self.output(spec), "3\n")
        self.assertRegex(self.output(spec, "--one"), r"^x = [123]\n$")
        self.assertCountEqual(self.output(spec, "--all").splitlines(), ["x = 1", "x = 2", "x = 3"])
        self.assertEqual(len(self.output(spec, "-n", "2").splitlines()), 2)
        self.assertIn("multiple\n", self.output(spec, "--unique", code=1))

    def test_goals_apply_to_the_optimal_solutions(self):
        spec = "var x, y in 1..3\ngoal maximize x\n"
        self.assertEqual(self.output(spec, "--count"), "3\n")
        self.assertEqual([line["solution"]["x"] for line in self.lines(spec, "--all")[:-1]], [3, 3, 3])
        self.assertNotIn("objective", self.lines(spec, "--one")[-1])

    def test_settings_and_data(self):
        self.write("six.json", '{"n": 6}')
        self.assertEqual(self.output(QUEENS, "--count", "-D", "n=5"), "10\n")
        self.assertEqual(self.output(QUEENS, "--count", "--data", "six.json"), "4\n")
        self.assertEqual(self.output(QUEENS, "--count", "-Dn=7", "--data=six.json"), "40\n")
        self.assertEqual(self.btlang("-D", "n=4", "--data", "six.json", "spec.bt", "--count").stdout, "2\n")
        self.assertEqual(self.output(LATIN, "--count", "-D", "grid=@-", stdin="Title\n123\n2..\n...\n"), "1\n")

    def test_bad_data_names_its_place(self):
        self.assert_error(self.solve(QUEENS, "--data", self.write("a.json", '{\n"n": }')), "a.json:2:")
        self.assert_error(self.solve(QUEENS, "--data", self.write("b.json", "[8]")), "b.json", "JSON object")
        self.assert_error(self.solve(QUEENS, "--data", "gone.json"), "cannot read gone.json")
        self.assert_error(self.solve(LATIN, "-D", "grid=@-", "--each", "-"), "only once")

    def test_bad_command_lines(self):
        for options, mention in [
            (["--cuont"], "did you mean `--count`"),
            (["--count", "--all"], "cannot be combined"),
            (["--count", "-n", "3"], "cannot be combined"),
            (["--json", "--csv"], "cannot be combined"),
            (["-n", "0"], "--limit takes"),
            (["-n", "-1"], "--limit"),
            (["-n", "99999999999999999999"], "--limit takes"),
            (["-j", "two"], "--threads takes"),
            (["-t", "nan"], "--time-limit takes"),
            (["--memory-limit", "500"], "such as 500M"),
            (["--shard", "0/4"], "I from 1 to N"),
            (["--shard", "5/4"], "I from 1 to N"),
            (["-D", "n"], "NAME=VALUE"),
            (["-D", "size=3"], "size"),
            (["--seed"], "--seed"),
            (["-j", "1", "-j", "2"], "--threads can be given only once"),
            (["--html", "--json"], "--html takes the name of a file"),
            (["other.bt"], "only one spec"),
        ]:
            with self.subTest(options):
                self.assert_error(self.solve(QUEENS, *options), "error:", mention)
        self.assert_error(self.btlang(), "no spec")
        self.assert_error(self.btlang("gone.bt"), "cannot read gone.bt")

    def test_an_empty_spec_gets_a_warning(self):
        self.assertEqual(self.solve("\n").stderr, "spec.bt: warning: this file is empty\n")

    def test_an_error_shows_its_line(self):
        self.assert_error(self.solve("var x in 1..3\nconstraint y > 1\n"), "spec.bt:2:12: error:", "constraint y > 1", "^")

    def test_check_reports_the_size(self):
        self.assertRegex(self.output(QUEENS, "--check"), r"^8 variables, 3 constraints, \d+ terms\n$")
        self.assertEqual(self.lines(QUEENS, "--check")[0]["variables"], 8)

    def test_statistics_stay_off_standard_output(self):
        run = self.solve(QUEENS, "--count", "--stats")
        self.assertEqual(run.stdout, "92\n")
        self.assertRegex(run.stderr, r"nodes +[1-9]")

    def test_statistics_say_what_each_subsolver_did(self):
        options = ["--count", "--stats", "--only", "vsids"]
        self.assertRegex(self.solve(QUEENS, *options).stderr, r"\nsubsolver +work.*\nvsids +100\.0% +92 +0 +1\n$")
        [vsids] = self.lines(QUEENS, *options)[-1]["stats"]["subsolvers"]
        self.assertEqual([vsids[key] for key in ("name", "share", "solutions", "proofs")], ["vsids", 1, 92, 1])

    def test_expert_options_switch_subsolvers_off_and_set_parameters(self):
        closing = self.lines(QUEENS, "--count", "--stats", "--without", "dfs", "--without", "lns", "--tune", "eager=1")[-1]
        self.assertEqual(closing["count"], "92")
        self.assertNotIn("dfs", [each["name"] for each in closing["stats"]["subsolvers"]])
        self.assertEqual(self.lines(QUEENS, "--count", "--stats")[-1]["stats"]["subsolvers"][0]["name"], "dfs")
        self.assertEqual(self.output(QUEENS, "--count", "--only", "lns"), "92\n")
        for options, hint in ((["--only", "x"], "dfs"), (["--without", "x"], "dfs"), (["--tune", "x=1"], "restart-unit"),
                              (["--tune", "eager"], "NAME=VALUE"), (["--tune", "restart-unit=0"], "from 1")):
            run = self.solve(QUEENS, *options)
            self.assertEqual(run.returncode, 2)
            self.assertIn(hint, run.stderr)

    def test_a_seed_repeats(self):
        options = ["-D", "n=40", "--seed", "7", "-j", "1"]
        self.assertEqual(self.output(QUEENS, *options), self.output(QUEENS, *options))

    def test_version(self):
        self.assertRegex(self.btlang("--version").stdout, r"^btlang \d+\.\d+\.\d+\n$")

    def test_every_option_is_documented(self):
        names = set(re.findall(r"--[a-z-]+", self.btlang("--help").stdout))
        self.assertGreater(len(names), 20)
        self.assertLessEqual(names, set(re.findall(r"--[a-z-]+", (ROOT / "docs/command.md").read_text())))
        for shell in ["bash", "zsh"]:
            self.assertLessEqual(names, set(re.findall(r"--[a-z-]+", self.btlang("--completion", shell).stdout)))


if __name__ == "__main__":
    unittest.main()
