"""python -m bench.speed [STAGE...]. See docs/benchmarks/speed.md."""

import argparse
import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path

from .forests import measure_scoring, measure_training
from .labelling import measure_labelling
from .planning import measure_planning
from .runner import measure_pytest
from .scanning import measure_class_scan, measure_python_scan
from .timing import build_drivers


def _path(text: str) -> Path:
    return Path(text).resolve(strict=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.speed")
    parser.add_argument("stages", nargs="*", help="plan score train python classes pytest mutate")
    parser.add_argument("--tests", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--edits", type=int, default=20)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--python", type=_path, help="a package's folder, to scan")
    parser.add_argument("--classes", type=_path, help="a folder of class files, to scan")
    parser.add_argument("--pytest", type=_path, help="a checkout whose tests pass in this Python")
    parser.add_argument("--pytest-arguments", type=shlex.split, default=[])
    parser.add_argument("--mutate", type=_path, nargs="+", help="source files, in git checkouts")
    parser.add_argument("--maven-arguments", type=shlex.split, default=[])
    parser.add_argument("--mutate-for", default="1m", help="tiebreak's time for each file")
    given = parser.parse_args()
    stages: dict[str, Callable[[Path], None]] = {
        "plan": lambda scratch: measure_planning(scratch, given.tests, given.edits),
        "score": measure_scoring,
        "train": lambda scratch: measure_training(scratch, given.rows),
        "python": lambda _: measure_python_scan(given.python),
        "classes": lambda _: measure_class_scan(given.classes),
        "pytest": lambda scratch: measure_pytest(scratch, given.pytest, given.pytest_arguments),
        "mutate": lambda scratch: measure_labelling(
            scratch, given.mutate, given.mutate_for, given.pytest_arguments, given.maven_arguments
        ),
    }
    possible = [name for name in stages if getattr(given, name, True)]
    for name in set(given.stages) - set(possible):
        parser.error(f"{name} needs --{name}" if name in stages else f"there is no stage {name}")
    build_drivers()
    for name in given.stages or possible:
        with tempfile.TemporaryDirectory() as scratch:
            stages[name](Path(scratch))


main()
