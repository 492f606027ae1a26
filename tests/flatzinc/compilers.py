"""Runs a model on btlang through either MiniZinc compiler: the system's, or the current one from npm."""
import json
import os
import subprocess
import tempfile
from abc import ABC, abstractmethod
from pathlib import Path

BUILD = Path(os.environ["BTLANG_BINARY_DIR"])
SEPARATOR = "----------\n"
COMPLETE = "==========\n"
UNSATISFIABLE = "=====UNSATISFIABLE=====\n"

Files = dict[str, str]


class Compiler(ABC):
    @abstractmethod
    def run(self, arguments: list[str], files: Files, text: str, wanted: list[str]) -> tuple[str, Files]:
        """Runs minizinc among some files, with `text` as its input. Gives what it printed and the files it wrote."""

    def flatten(self, model: str, *flags: str) -> tuple[str, str]:
        """The FlatZinc, and the output model, which prints a solution as JSON."""
        configuration = json.loads((BUILD / "btlang.msc").read_text())
        files = {f"library/{path.name}": path.read_text() for path in Path(configuration["mznlib"]).iterdir()}
        files |= {"btlang.msc": json.dumps(configuration | {"mznlib": "library"}), "model.mzn": model}
        arguments = ["--solver", "./btlang.msc", "--compile", "--output-mode", "json", *flags, "model.mzn"]
        _, written = self.run(arguments, files, "", ["model.fzn", "model.ozn"])
        return written["model.fzn"], written["model.ozn"]

    def solutions(self, flatzinc: str, output_model: str) -> list[str]:
        """Every solution, with any repeats, each as JSON in one spelling."""
        arguments = ["--ozn-file", "model.ozn", "--non-unique"]
        printed, _ = self.run(arguments, {"model.ozn": output_model}, solve(flatzinc, "-a"), [])
        *found, status = printed.split(SEPARATOR)
        assert status == (COMPLETE if found else UNSATISFIABLE), status
        return sorted(json.dumps(json.loads(each), sort_keys=True) for each in found)


class SystemCompiler(Compiler):
    def run(self, arguments: list[str], files: Files, text: str, wanted: list[str]) -> tuple[str, Files]:
        with tempfile.TemporaryDirectory() as folder:
            for name, contents in files.items():
                Path(folder, name).parent.mkdir(exist_ok=True)
                Path(folder, name).write_text(contents)
            done = subprocess.run(["minizinc", *arguments], cwd=folder, input=text, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            return done.stdout, {name: Path(folder, name).read_text() for name in wanted}


class CurrentCompiler(Compiler):
    def __init__(self) -> None:
        script = BUILD / "tests" / "flatzinc" / "current" / "serve.cjs"
        self.server = subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def close(self) -> None:
        self.server.communicate()

    def run(self, arguments: list[str], files: Files, text: str, wanted: list[str]) -> tuple[str, Files]:
        assert self.server.stdin and self.server.stdout
        command = {"args": arguments, "files": files, "input": text, "outputFiles": wanted}
        print(json.dumps(command), file=self.server.stdin, flush=True)
        done = json.loads(self.server.stdout.readline())
        assert done["code"] == 0, done
        return done["stdout"], done["outputFiles"]


def solve(flatzinc: str, *flags: str) -> str:
    done = subprocess.run([str(BUILD / "fzn-btlang"), *flags, "-"], input=flatzinc, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout
