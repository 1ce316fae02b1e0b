"""The time for each mutant of one file, beside mutmut and PIT. Each tool has one worker, and states
the time that it spent on mutants, without its first run of the tests."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

from bench.regressions.selectors import TIEBREAK

from .timing import report, run

PIT = "org.pitest:pitest-maven:1.30.2:mutationCoverage"
SECONDS_IN = {"hour": 3600, "minute": 60, "second": 1}


def _found(pattern: str, output: str) -> str:
    if match := re.search(pattern, output):
        return match[1]
    raise SystemExit(f"{output}\nThat output lacks {pattern}")


def _others(folder: Path, file: Path) -> list[Path]:
    """With those ignored, every set of mutants has one."""
    return [other.relative_to(folder) for other in folder.rglob(f"*{file.suffix}") if other != file]


def _training_seconds(output: str) -> float:
    return 60 / int(_found(r"(\d+) mutants a minute", output))


def _in_python(root: Path, file: Path, budget: str, arguments: list[str]) -> tuple[float, float]:
    top = file.relative_to(root).parts[0]
    ignored = ",".join(f"/{top}/{other}" for other in _others(root / top, file))
    training = [f"--predictive-train={budget}", f"--predictive-ignore={ignored}"]
    command = ["env", f"PYTHONPATH={root / 'src'}{os.pathsep}{root}", sys.executable, "-m"]
    ours = run(*command, "pytest", *arguments, *training, folder=root).output
    settings = {
        "source_paths": [top],
        "only_mutate": [str(file.relative_to(root))],
        "pytest_add_cli_args": ["--maxfail=0"],
        "pytest_add_cli_args_test_selection": arguments,
    }
    with (root / "pyproject.toml").open("a") as project:
        lines = [f"{name} = {json.dumps(value)}" for name, value in settings.items()]
        print("\n[tool.mutmut]", *lines, sep="\n", file=project)
    mutmut = Path(sys.executable).with_name("mutmut")
    theirs = run(mutmut, "run", "--max-children=1", folder=root).output
    return _training_seconds(ours), 1 / float(_found(r"([\d.]+) mutations/second", theirs))


def _in_java(root: Path, file: Path, budget: str, arguments: list[str]) -> tuple[float, float]:
    sources = root / "src/main/java"
    ignored = ",".join(f"/{other.with_suffix('.class')}" for other in _others(sources, file))
    training = [f"{TIEBREAK}:train", f"-Dtiebreak.train={budget}", f"-Dtiebreak.ignore={ignored}"]
    maven = ["mvn", "--batch-mode", *arguments]
    ours = run(*maven, *training, folder=root).output
    name = ".".join(file.relative_to(sources).with_suffix("").parts)
    matrix = ["-DfullMutationMatrix", "-DoutputFormats=XML", "-DtargetTests=*", "-Dthreads=1"]
    theirs = run(
        *maven, "test-compile", PIT, f"-DtargetClasses={name},{name}$*", *matrix, folder=root
    ).output
    spent = re.findall(r"(\d+) (hour|minute|second)", _found("run mutation analysis :(.*)", theirs))
    made = int(_found(r"Generated (\d+) mutations", theirs))
    uncovered = int(_found(r"Mutations with no coverage (\d+)", theirs))
    seconds = sum(int(count) * SECONDS_IN[unit] for count, unit in spent)
    return _training_seconds(ours), seconds / (made - uncovered)


def _share_run(root: Path) -> float:
    """Of the tests that the mutants affected: training samples them where they are slow."""
    tiebreak = Path(sys.executable).with_name("tiebreak")
    rows = json.loads(run(tiebreak, "export", "features", "--format=json", folder=root).output)
    chances = [row["chance"] for row in rows["rows"] if row["source"] == "mutants"]
    return len(chances) / sum(1 / chance for chance in chances)


def measure_labelling(
    scratch: Path, files: list[Path], budget: str, for_pytest: list[str], for_maven: list[str]
) -> None:
    for number, original in enumerate(files):
        top = Path(run("git", "rev-parse", "--show-toplevel", folder=original.parent).output[:-1])
        # Without history, training has no past fixes to spend its time on.
        root = scratch / str(number)
        shutil.copytree(top, root, ignore=shutil.ignore_patterns(".git", ".tiebreak"))
        file = root / original.relative_to(top)
        if file.suffix == ".py":
            peer, (ours, theirs) = "mutmut", _in_python(root, file, budget, for_pytest)
        else:
            peer, (ours, theirs) = "PIT", _in_java(root, file, budget, for_maven)
        note = f"tiebreak ran {_share_run(root):.0%} of the affected tests"
        report(f"A mutant of {file.name}", ours, peer, theirs, note)
