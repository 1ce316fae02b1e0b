"""The selectors under comparison. Adding one is a row in a table at the end of this file."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from . import closure
from .errors import BenchError
from .maven_runner import MavenRunner, top_level_class
from .plan import Plan, plan_files, read_plan
from .runs import Run, Runner, Status
from .storage import read_json, write_json

TIEBREAK = "dev.tiebreak:tiebreak-maven-plugin:0.1.0"
EKSTAZI = "org.ekstazi:ekstazi-maven-plugin:5.3.0"
STARTS = "edu.illinois:starts-maven-plugin:1.4"
STRICT = {"TIEBREAK_STRICT": "1"}


class SelectorCrashError(BenchError):
    """The selector did not get as far as a selection."""


@dataclass(frozen=True)
class Selection:
    tests: Collection[str]
    run: Run | None = None
    """None if the tests were only named."""


class Selector(Protocol):
    def record(self, runner: Runner, tree: Path) -> None:
        """Leave in a fresh tree the state that the selector has after a full run."""

    def select(self, runner: Runner, tree: Path, known: Collection[str]) -> Selection: ...


@dataclass(frozen=True)
class Running:
    """A selector that is given to the runner as arguments; what then runs is what it selected."""

    arguments: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)

    def run(self, runner: Runner, tree: Path, known: Collection[str] = ()) -> Run:
        run = runner.run(tree, self.arguments, env=self.env, known=known)
        if run.status is not Status.COMPLETE:
            raise SelectorCrashError(run.problem)
        return run

    def record(self, runner: Runner, tree: Path) -> None:
        self.run(runner, tree)

    def select(self, runner: Runner, tree: Path, known: Collection[str]) -> Selection:
        run = self.run(runner, tree, known)
        return Selection(list(run.results), run)


@dataclass(frozen=True)
class Tiebreak:
    """tiebreak, asked only for its plan."""

    running: Running
    dry_run: Sequence[str]
    plan_option: str

    def record(self, runner: Runner, tree: Path) -> None:
        self.running.record(runner, tree)

    def plan(self, runner: Runner, tree: Path) -> Plan:
        file = tree.with_name("plan.json")
        for earlier in plan_files(file):
            earlier.unlink()
        arguments = [*self.dry_run, f"{self.plan_option}={file}"]
        replace(self.running, arguments=arguments).run(runner, tree)
        if not plan_files(file):
            raise SelectorCrashError("tiebreak wrote no plan")
        return read_plan(plan_files(file))

    def select(self, runner: Runner, tree: Path, known: Collection[str]) -> Selection:
        return Selection(self.plan(runner, tree).selected)


class StaticClosure:
    CHECKSUMS = ".class-checksums.json"
    COMPILE = Running(["test-compile"])

    def record(self, runner: Runner, tree: Path) -> None:
        self.COMPILE.run(runner, tree)
        write_json(tree / self.CHECKSUMS, closure.checksums(closure.class_files(tree)))

    def select(self, runner: Runner, tree: Path, known: Collection[str]) -> Selection:
        self.COMPILE.run(runner, tree)
        classes = closure.class_files(tree)
        before = read_json(tree / self.CHECKSUMS)
        changed = {name for name, _ in before.items() ^ closure.checksums(classes).items()}
        reached = closure.reaching(changed, closure.references(classes, tree.parent))
        return Selection({top_level_class(name) for name in reached} & set(known))


class Ekstazi:
    """It hooks into Surefire from inside Maven's JVM, and silently fails to with a recent one."""

    UNAFFECTED = re.compile(r"NonAffected:: (\S+)\.java")

    def record(self, runner: Runner, tree: Path) -> None:
        Running([f"{EKSTAZI}:ekstazi"], _allowing_self_attach()).run(runner, tree)
        if not any(tree.rglob(".ekstazi/*.clz")):
            raise SelectorCrashError("Ekstazi recorded nothing; it needs JUnit 4 and Surefire 2")
        if not any(b" _ " in record.read_bytes() for record in tree.rglob(".ekstazi/*.clz")):
            raise SelectorCrashError("Ekstazi saw no class; it ignores all below /tmp")

    def select(self, runner: Runner, tree: Path, known: Collection[str]) -> Selection:
        output = Running(["test-compile", f"{EKSTAZI}:predict"]).run(runner, tree).process.output
        unaffected = {path.replace("/", ".") for path in self.UNAFFECTED.findall(output)}
        return Selection(set(known) - unaffected)


class Starts:
    AFFECTED = re.compile(r"\*+ AffectedTests \*+\n((?:INFO: .*\n)*)")

    def record(self, runner: Runner, tree: Path) -> None:
        Running([f"{STARTS}:select", "-DupdateSelectChecksums=true"]).run(runner, tree)
        if not any(file.stat().st_size for file in tree.rglob(".starts/deps.zlc")):
            raise SelectorCrashError("STARTS recorded nothing")

    def select(self, runner: Runner, tree: Path, known: Collection[str]) -> Selection:
        output = Running([f"{STARTS}:select"]).run(runner, tree).process.output
        modules = self.AFFECTED.findall(output)
        if not modules:
            raise SelectorCrashError("STARTS printed no selection")
        return Selection({word for listing in modules for word in listing.split()} & set(known))


def _allowing_self_attach() -> dict[str, str]:
    usual = os.environ.get("MAVEN_OPTS", "")
    return {"MAVEN_OPTS": f"{usual} -Djdk.attach.allowAttachSelf=true"}


PYTEST_TIEBREAK = Tiebreak(
    Running(["--predictive"], STRICT), ["--predictive", "--predictive-dry-run"], "--predictive-plan"
)
MAVEN_TIEBREAK = Tiebreak(
    Running([f"{TIEBREAK}:select"], STRICT), [f"{TIEBREAK}:plan"], "-Dtiebreak.plan"
)
PYTEST_SELECTORS: dict[str, Selector] = {
    "tiebreak": PYTEST_TIEBREAK.running,
    "testmon": Running(["--testmon"]),
    "plain": Running(),
}
MAVEN_SELECTORS: dict[str, Selector] = {
    "tiebreak": MAVEN_TIEBREAK.running,
    "tiebreak-plan": MAVEN_TIEBREAK,
    "closure": StaticClosure(),
    "ekstazi": Ekstazi(),
    "starts": Starts(),
    "plain": Running(),
}


def tiebreak_for(runner: Runner) -> Tiebreak:
    return MAVEN_TIEBREAK if isinstance(runner, MavenRunner) else PYTEST_TIEBREAK


def selector_for(runner: Runner, name: str) -> Selector:
    table = MAVEN_SELECTORS if isinstance(runner, MavenRunner) else PYTEST_SELECTORS
    if name not in table:
        raise BenchError(f"this runner has no selector {name!r}; choose from {', '.join(table)}")
    return table[name]
