"""What the sweep's features are made of: input files, and commands that know their right output."""
import random
import subprocess
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from solvers import HERE, Solver

ROOT = HERE.parents[1]
Check = Callable[[str], bool]


@dataclass(frozen=True)
class Command:
    name: str
    words: list[str]
    is_right: Check
    stdin: str = "/dev/null"


@dataclass(frozen=True)
class Job:
    work: int  # What the time should be proportional to.
    ours: Command
    peers: Callable[[], Iterable[Command]] = tuple


@dataclass
class Bench:
    build: Path
    scratch: Path
    solvers: dict[str, Solver]
    rng: random.Random = field(default_factory=random.Random)

    def file(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.write_text(text)
        return path

    def btlang(self, is_right: Check, *words: object) -> Command:
        return Command("btlang", [str(self.build / "btlang"), *map(str, words), "-j", "1"], is_right)

    def output(self, *words: object) -> str:
        """What btlang prints, as the input of another run."""
        return subprocess.check_output([self.build / "btlang", *map(str, words)], text=True)

    def minizinc(self, is_right: Check, *words: object, names: Iterable[str] = ("gecode", "chuffed")) -> Iterator[Command]:
        """Peers that do the whole job, from the model and its data."""
        for name in filter(self.solvers.__contains__, names):
            yield Command(f"minizinc {name}", ["minizinc", "--solver", self.solvers[name].config, *map(str, words)], is_right)

    def flat(self, is_right: Check, model: Path, setting: str, *flags: str,
             names: Iterable[str] = ("gecode", "chuffed")) -> Iterator[Command]:
        """Solvers that start from FlatZinc made beforehand."""
        for name in filter(self.solvers.__contains__, names):
            target = self.scratch / f"{model.stem}_{setting}.{name}.fzn"
            if not target.exists() and not self.solvers[name].flatten([model], target, "--no-output-ozn", "-D", setting):
                raise SystemExit(f"MiniZinc cannot flatten {model} for {name}")
            yield Command(name, self.solvers[name].command(target, list(flags)), is_right)

    @cached_property
    def library_user(self) -> str:
        program = str(self.scratch / "sweep_library")
        archives = [next(self.build.glob(f"*/libbtlang_{name}.a")) for name in ("lang", "runtime", "model")]
        subprocess.run(["g++", "-std=c++20", "-O2", f"-I{ROOT}", HERE / "sweep_library.cpp", *archives,
                        "-lfmt", "-ltbb", "-lcsv", "-lgmpxx", "-lgmp", "-o", program], check=True)
        return program


@dataclass(frozen=True)
class Feature:
    name: str
    unit: str
    sizes: tuple[int, int, int]
    make: Callable[[Bench, int], Job]
    streams: bool = False  # Whether its memory should stay constant.
