"""Installs the build, and uses it away from the checkout."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BTLANG_BINARY_DIR"])


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.prefix = Path(folder.name)
        cls.output("cmake", "--install", BUILD, "--prefix", cls.prefix)

    @classmethod
    def output(cls, *command):
        run = subprocess.run(command, cwd=cls.prefix, text=True, capture_output=True)
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout

    def test_solves_an_installed_example(self):
        self.assertEqual(self.output("bin/btlang", "share/doc/btlang/examples/queens.bt", "--count"), "92\n")

    def test_manual_page_has_the_options(self):
        self.assertIn(r"\-\-time\-limit SECONDS", (self.prefix / "share/man/man1/btlang.1").read_text())

    def test_bash_completes_an_option(self):
        script = 'source share/bash-completion/completions/btlang.bash; _btlang btlang --un a.bt; echo "${COMPREPLY[@]}"'
        self.assertEqual(self.output("bash", "-c", script), "--unique\n")

    def test_installed_headers_include_only_each_other(self):
        folder = self.prefix / "include/btlang"
        headers = {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.hpp")}
        self.assertIn("lang/data/data.hpp", headers)
        self.assertEqual(set(re.findall('#include "(.*)"', "".join(headers.values()))) - headers.keys(), set())

    def test_another_project_links_the_library(self):
        self.output("cmake", "-S", Path(__file__).parent / "user", "-B", "user", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.output("cmake", "--build", "user")
        self.assertEqual(self.output("user/pythagoras"), '{"a": 3, "b": 4, "c": 5}\n1 found\n')
        self.assertEqual(self.output("user/cancel"), "stopped building sums.bt\nstopped solving\n")


if __name__ == "__main__":
    unittest.main()
