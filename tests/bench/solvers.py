"""The MiniZinc solvers on this machine, and the suites that name problems for them."""
import csv
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]
HERE = Path(__file__).resolve().parent
# Debian's Gecode 6.2 decomposes most global constraints, which on some rows is the faster way.
PEERS = ["gecode", "gecode@6.2.0", "chuffed", "chuffed -f", "chuffed -f --sbps", "cp-sat -f"]
THREADED = ("gecode", "gecode@6.2.0", "cp-sat", "btlang")


@dataclass(frozen=True)
class Solver:
    name: str
    config: str
    program: str

    def flatten(self, files: list[Path], target: Path, *options: str) -> bool:
        command = ["minizinc", "-c", "--solver", self.config, "--fzn", str(target), *options, *map(str, files)]
        return subprocess.run(command, capture_output=True).returncode == 0

    def flatten_for_timing(self, files: list[Path], target: Path, goal: str) -> bool:
        """Write FlatZinc that prints only the objective, so that printing costs a peer little."""
        if not self.flatten(files, target, "--no-output-ozn"):
            return False
        text = target.read_text()
        if goal != "one":
            text = re.sub(r":: *output_(var|array\(.*?\))", "", text)
        if objective := re.search(r"(?:minimize|maximize) (\w+);\s*$", text):
            text = re.sub(rf"^(var [^:]*: {objective[1]})\b", r"\1 :: output_var", text, count=1, flags=re.M)
        target.write_text(text)
        return True

    def command(self, flatzinc: Path, flags: list[str], threads: int = 1) -> list[str]:
        return [self.program, *flags, *(["-p", str(threads)] if self.name in THREADED else []), str(flatzinc)]


def installed_solvers(build: Path) -> dict[str, Solver]:
    """Each solver as NAME@VERSION, and the newest as NAME. btlang is the one in `build`."""
    listing = json.loads(subprocess.check_output(["minizinc", "--solvers-json"]))
    listing.sort(key=lambda solver: [int(part) for part in re.findall(r"\d+", solver["version"])])
    solvers = {}
    for solver in listing:
        name, files = re.sub("^or.tools ", "", solver["name"].lower()), solver["extraInfo"]
        if "executable" in files:
            for key in (name, f"{name}@{solver['version']}"):
                solvers[key] = Solver(key, files["configFile"], files["executable"])
    solvers["btlang"] = Solver("btlang", str(build / "btlang.msc"), str(build / "fzn-btlang"))
    return solvers


def report_missing_peers(solvers: dict[str, Solver]) -> None:
    if missing := {peer.split()[0] for peer in PEERS} - solvers.keys():
        print(f"not installed, so the ratios flatter btlang: {', '.join(sorted(missing))}")


def read_suite(path: Path) -> list[Row]:
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def public_files(row: Row, repositories: Path) -> list[Path]:
    """The model and the data of a row that names a public model."""
    return [repositories / row["repository"] / name for name in (row["model"], row["data"]) if name != "-"]
