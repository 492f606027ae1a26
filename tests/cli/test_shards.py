"""--shard, --merge and the script for GNU parallel."""
import json
import os
import subprocess
import unittest

from command import BTLANG, EXAMPLES, LATIN, QUEENS, CommandTest

WALKS = """state r in 0..3 = 0
state c in 0..3 = 0
for name, dr, dc in [("u", -1, 0), ("d", 1, 0), ("l", 0, -1), ("r", 0, 1)] {
  move name { r += dr; c += dc }
}
target r == 3 and c == 3
"""

# Two shards in the form that version 0.1.0 writes.
FIRST_FORMAT = "".join(f"""{{"solution": {{"x": {solution}}}}}
{{"status": "optimal", "count": "1", "objective": {rank}, "broken": [{{"file": "a.bt", "line": 3, "text": "prefer x == 0", \
"label": "low"}}], "shard": {{"format": 1, "index": {index}, "of": 2, "fingerprint": "8b9329be71ed4a7a", "goal": "all", \
"solutions": 1, "rank": [{rank}], "moves": false}}, "stats": {{"nodes": 6, "failures": 2, "restarts": 0, "seconds": 0.001532}}}}
""" for index, solution, rank in [(1, [1, 2], 4), (2, [1, 3], 1)])


class Shards(CommandTest):
    def shards(self, spec, *options, count=4, name="part"):
        runs = [self.solve(spec, *options, "--json", "--shard", f"{index}/{count}") for index in range(1, count + 1)]
        return [self.write(f"{name}{index}.json", run.stdout) for index, run in enumerate(runs, 1)]

    def test_a_count_merges_to_the_bare_number(self):
        parts = self.shards(QUEENS, "--count", count=7)
        self.assertEqual(self.btlang("--merge", *reversed(parts)).stdout, "92\n")
        joined = "".join((self.folder / part).read_text() for part in parts)
        self.assertEqual(self.btlang("--merge", "-", stdin=joined).stdout, "92\n")

    def test_one_file_may_hold_all_the_shards(self):
        spec = "var x[4] in 0..9\n"
        texts = [(self.folder / part).read_text() for part in self.shards(spec, "--all", count=5)]
        self.write("all.json", "".join("\ufeff" + text.replace("\n", "\r\n") for text in reversed(texts)))
        merged = self.btlang("--merge", "all.json").stdout
        self.assertEqual(sorted(merged.splitlines()), sorted(self.output(spec, "--all").splitlines()))

    def test_every_goal_merges_to_the_whole_answer(self):
        specs = [
            QUEENS,
            QUEENS.replace("8", "3"),
            QUEENS + "goal maximize queen[0] + queen[7]\n",
            QUEENS + "goal minimize (queen[3], -queen[4] / 3, queen[0])\n",
            "var x[3] in 1..3\naux h in 0..5\nconstraint sum(x) + h == 9\n",
            "var x in [1]\n",
            WALKS,
            WALKS + "goal minimize steps\n",
        ]
        for spec in specs:
            for goal in [[], ["--count"], ["--all"], ["--unique"], ["-n", "3"]]:
                with self.subTest(spec=spec, goal=goal):
                    whole = self.solve(spec, "--json", *goal)
                    merged = self.btlang("--merge", "--json", *self.shards(spec, *goal, count=3))
                    self.assertEqual(merged.returncode, whole.returncode, merged.stderr)
                    (*expected, closing), (*found, merged_closing) = whole.stdout.splitlines(), merged.stdout.splitlines()
                    for field in ["status", "count", "objective"]:
                        self.assertEqual(json.loads(merged_closing).get(field), json.loads(closing).get(field))
                    self.assertEqual(len(set(found)), len(expected))
                    if goal == ["--all"]:
                        self.assertCountEqual(found, expected)

    def test_shards_of_the_first_format_still_merge(self):
        self.assertEqual(self.btlang("--merge", "-", stdin=FIRST_FORMAT).stdout,
                         "x = [1, 3]\nobjective = 1 (optimal)\nbroken wishes:\n  a.bt:3: low\n")

    def test_text_and_csv(self):
        parts = self.shards("var x[2] in 1..9\ngoal maximize x[0] - x[1]\n")
        self.assertEqual(self.btlang("--merge", *parts).stdout, "x = [9, 1]\nobjective = 8 (optimal)\n")
        self.assertEqual(self.btlang("--merge", "--csv", *parts).stdout, "key,x\n0,9\n1,1\n\nobjective,8,optimal\n")

    def test_refuses_a_missing_or_repeated_shard(self):
        first, second, third, fourth = self.shards(QUEENS, "--count")
        self.assert_error(self.btlang("--merge", first, third, fourth), "shard 2/4 is missing")
        self.assert_error(self.btlang("--merge", first), "shards 2/4 to 4/4 are missing")
        self.assert_error(self.btlang("--merge", first, second, third, fourth, third), "part3.json: shard 3/4 is repeated")

    def test_refuses_a_shard_that_is_not_whole(self):
        first, *others = self.shards(QUEENS, "--all")
        text = (self.folder / first).read_text()
        lines = text.splitlines(keepends=True)
        for damaged, mention in [
            ("", "cut off"),
            (text[:-20], "cut off"),
            (text[:20], "cut off"),
            ("".join(lines[:-1]), "cut off"),
            ("".join(lines[1:]), "cut off or damaged"),
            (text.replace('"format": 1', '"format": 99'), "format 99"),
            (self.solve(QUEENS, "--all", "--json").stdout, "not the output of a run with --shard"),
            (self.solve(QUEENS, "--count", "--shard", "1/4").stdout, "--json"),
            (self.solve(QUEENS, "-Dn=24", "--count", "--json", "--shard", "1/4", "-t", "0.1").stdout, "stopped early"),
        ]:
            with self.subTest(mention):
                self.assert_error(self.btlang("--merge", self.write("bad.json", damaged), *others), "bad.json: ", mention)

    def test_refuses_a_shard_of_another_run(self):
        _, *others = self.shards(LATIN, "--count")
        for spec, options, count in [
            (LATIN + "constraint grid[0, 0] != 1\n", ["--count"], 4),
            (LATIN.replace("grid", "square"), ["--count"], 4),
            (LATIN, ["--count", "-D", "n=4"], 4),
            (LATIN, ["--count", "-D", "grid=1........"], 4),
            (LATIN, ["--all"], 4),
            (LATIN, ["--count"], 5),
        ]:
            stranger = self.shards(spec, *options, count=count, name="other")[0]
            self.assert_error(self.btlang("--merge", stranger, *others), "other1.json: it is")

    def test_comments_and_threads_leave_the_fingerprint(self):
        _, *others = self.shards(QUEENS, "--count", "-j", "1")
        first = self.shards("# A comment.\n" + QUEENS, "--count", "-j", "3", name="other")[0]
        self.assertEqual(self.btlang("--merge", first, *others).stdout, "92\n")

    def test_the_parallel_script_redoes_only_a_shard_that_was_ended(self):
        # A limit on the size of files ends shard 3 in the middle of its list, once.
        wrapper = self.folder / self.write("wrapper", f"""#!/usr/bin/env bash
echo "$*" >>calls
if [[ $* == *" 3/6 "* && ! -e ended ]]; then touch ended; ulimit -f 1; fi
exec "{BTLANG}" "$@"
""")
        wrapper.chmod(0o755)
        self.write("my spec.bt", QUEENS + 'param note = ""\n')

        def run(size):
            (self.folder / "calls").write_text("")
            command = [EXAMPLES / "shards/parallel.sh", "6", "parts", "my spec.bt", "--all", "-D", f"n={size}", "-D", "note={} {1} $(x)"]
            environment = os.environ | {"BTLANG": str(wrapper), "PARALLEL_HOME": str(self.folder)}
            return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)

        self.assert_error(run(10), "shard 3/6 is missing")
        self.assertEqual(len(set(run(10).stdout.splitlines())), 724)
        solved = [call for call in (self.folder / "calls").read_text().splitlines() if "--json" in call]
        self.assertEqual(solved, ["my spec.bt --all -D n=10 -D note={} {1} $(x) --shard 3/6 --json --threads 1"])
        self.assertEqual(len(run(6).stdout.splitlines()), 4)


if __name__ == "__main__":
    unittest.main()
