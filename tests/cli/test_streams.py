"""Output that fails, and the files that a run must leave alone."""
import resource
import signal
import unittest

from command import LATIN, CommandTest

ENDLESS = "var x[60] in bool"


class Streams(CommandTest):
    def long_runs(self):
        """Each way to print more than a pipe holds."""
        self.write("many.txt", "12....3..\n" * 100_000)
        for options in [[], ["--json"], ["--csv"], ["--trace"], ["-j", "3"], ["--shard", "1/2"]]:
            yield ENDLESS, ["--all", *options]
        yield LATIN, ["--each", "many.txt", "-j", "3"]
        yield LATIN, ["-D", "n=6", "--generate", "1000000", "-j", "3"]
        yield self.output("var x[16] in bool", "--all", "--json", "--shard", "1/1"), ["--merge"]

    def test_a_closed_pipe_ends_the_run_quietly(self):
        for spec, options in self.long_runs():
            for ignored in [False, True]:
                with self.subTest(options, ignored=ignored):
                    process = self.start(spec, *options, restore_signals=not ignored)
                    process.stdout.readline()
                    process.stdout.close()
                    self.assertEqual((process.stderr.read(), process.wait()), ("", -signal.SIGPIPE))

    def test_a_full_disk_is_an_error(self):
        for spec, options in [*self.long_runs(), (ENDLESS, ["--one"]), (LATIN, ["--count"]), (LATIN, ["--check"])]:
            with self.subTest(options), open("/dev/full", "w") as full:
                process = self.start(spec, *options, stdout=full)
                self.assertEqual(process.stderr.read(), "error: cannot write the output: No space left on device\n")
                self.assertEqual(process.wait(), 2)


class PageFile(CommandTest):
    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_is_replaced_only_when_the_run_succeeds(self):
        page = self.folder / self.write("page.html", "old")
        for spec in ["var x in", "var x in [1]\nshow 1 // (x - 1)"]:
            self.assertEqual(self.solve(spec, "--html", "page.html").returncode, 2)
            self.assertEqual(page.read_text(), "old")
        self.assertEqual(self.output("var x in [1]", "--html", "page.html"), "x = 1\n")
        self.assertIn("</html>", page.read_text())
        self.assertEqual(self.names(), ["page.html", "spec.bt"])

    def test_stays_as_it_was_when_the_new_one_does_not_fit(self):
        page = self.folder / self.write("page.html", "old")
        process = self.start("var x in [1]", "--html", "page.html",
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
        self.assertIn("cannot write page.html", process.stderr.read())
        self.assertEqual((process.wait(), page.read_text(), self.names()), (2, "old", ["page.html", "spec.bt"]))

    def test_replaces_no_file_that_is_not_a_page(self):
        spec = 'import "rules"\nlet stock = load("stock.csv")\nvar x in [1]'
        files = {"rules": "let n = 1", "stock.csv": "a\n1\n", "other.bt": "", "notes.txt": "mine"}
        for name, text in files.items():
            self.write(name, text)
        for name, text in files.items():
            self.assert_error(self.solve(spec, "--html", name), f"would overwrite {name}")
            self.assertEqual((self.folder / name).read_text(), text)

    def test_replaces_an_empty_file_or_a_page_of_any_name(self):
        page = self.folder / self.write("page", "")
        for value in ["12345", "67890"]:
            self.output(f"var x in [{value}]", "--html", "page")
            self.assertIn(value, page.read_text())

    def test_a_path_that_cannot_be_written_is_refused_before_the_search(self):
        for path in ["no/such/folder.html", "."]:
            self.assert_error(self.solve("var x in [1]", "--html", path), f"cannot write {path}")


if __name__ == "__main__":
    unittest.main()
