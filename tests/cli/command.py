"""What the tests of the command share."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
BTLANG = Path(os.environ.get("BTLANG_BINARY_DIR", ROOT / "build")) / "btlang"
SANITIZED = bool(os.environ.get("BTLANG_SANITIZE"))
SECONDS = 120

QUEENS = """param n = 8
var queen[n] in 0..<n
constraint "rows": alldifferent(queen)
constraint "rising": alldifferent(queen[c] + c for c in 0..<n)
constraint "falling": alldifferent(queen[c] - c for c in 0..<n)
"""

LATIN = """param n = 3
var grid[n, n] in 1..n
given grid = [[none] * n] * n
constraint alldifferent(line) for line in rows(grid) + columns(grid)
"""


class CommandTest(unittest.TestCase):
    """Each test has a folder of its own, in which the command runs."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def btlang(self, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [str(BTLANG), *arguments], cwd=self.folder, input=stdin, capture_output=True, text=True, timeout=SECONDS
        )

    def start(self, spec: str, *options: str, **streams: Any) -> subprocess.Popen[str]:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        command = [str(BTLANG), self.write("spec.bt", spec), *options]
        process = subprocess.Popen(command, cwd=self.folder, text=True, **streams)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def solve(self, spec: str, *options: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return self.btlang(self.write("spec.bt", spec), *options, stdin=stdin)

    def output(self, spec: str, *options: str, code: int = 0, stdin: str = "") -> str:
        run = self.solve(spec, *options, stdin=stdin)
        self.assertEqual(run.returncode, code, run.stdout[-500:] + run.stderr)
        return run.stdout

    def lines(self, spec: str, *options: str, code: int = 0, stdin: str = "") -> list[Any]:
        return [json.loads(line) for line in self.output(spec, "--json", *options, code=code, stdin=stdin).splitlines()]

    def assert_error(self, run: subprocess.CompletedProcess[str], *mentions: str) -> None:
        self.assertEqual((run.returncode, run.stdout), (2, ""), run.stderr)
        for mention in mentions:
            self.assertIn(mention, run.stderr)
