"""Replay consecutive commits as pull requests, each in a fresh shallow clone with a cached store.

A commit is tested by `select` against its parent, and after the merge by `affected`, whose store is
the next commit's cache. Where that job is spared, a sound pull request's own store is passed on.
"""

import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

from .errors import BenchError
from .faults import Fault, seeded_faults
from .git import git, git_text
from .jobs import STORE, fresh_clone, run_with
from .metrics import wilson
from .pytest_runner import PytestRunner
from .runs import Run, Status
from .selectors import SelectorCrashError
from .storage import read_json, write_json
from .subject import Subject
from .workspace import IDENTITY, Workspace

FILE_NAME = "pull-requests.json"
FAULT_EVERY = 5
FAULTS_TRIED = 12
FAILURES_CONFIRMED = 20
TRIED_IN_TOUCHED_FILES = 6


@dataclass(frozen=True)
class Job:
    tests: int
    wall_s: float
    cpu_s: float


@dataclass(frozen=True)
class PullRequest:
    commit: str
    selected: Job
    plain: Job | None = None
    after_merge: Job | None = None
    fault: str = ""
    caught: bool = False


def replay(subject: Subject, count: int, settle_every: int, *, fresh: bool) -> list[PullRequest]:
    line = git_text(subject.checkout, "rev-list", "--first-parent", f"-{count + 1}", "HEAD").split()
    if len(line) <= count:
        raise BenchError(f"{subject.checkout} has only {len(line) - 1} commits with a parent")
    start, *commits = reversed(line)
    file = subject.work / FILE_NAME
    with subject.workspace("pull-requests") as origin:
        jobs = _Jobs(subject, origin)
        done = [] if fresh or not file.exists() else list(map(_read, read_json(file)))
        if not done or done[0].commit != commits[0]:
            done = []
            shutil.rmtree(jobs.cache, ignore_errors=True)
            jobs.after_merge(start)
            jobs.save_cache()
        for number, commit in enumerate(commits[len(done) :], len(done) + 1):
            request = jobs.sound(commit) if number % FAULT_EVERY else jobs.faulty(commit, number)
            if number == count and not request.plain:
                request = replace(request, plain=_job(jobs.plain(commit)))
            if number % settle_every == 0:
                request = replace(request, after_merge=_job(jobs.after_merge(commit)))
            if request.after_merge or number % FAULT_EVERY:
                jobs.save_cache()
            done.append(request)
            write_json(file, [asdict(each) for each in done])
            print(_describe(request))
        return done


def _read(saved: dict[str, Any]) -> PullRequest:
    jobs = {name: Job(**value) for name, value in saved.items() if isinstance(value, dict)}
    fields: dict[str, Any] = saved | jobs
    return PullRequest(**fields)


def _job(run: Run) -> Job:
    return Job(len(run.results), run.process.wall_s, run.process.cpu_s)


class _Jobs:
    def __init__(self, subject: Subject, origin: Workspace) -> None:
        self._subject = subject
        self._runner = subject.runner
        self._origin = origin
        self._tree = origin.folder / "job" / "tree"
        self.cache = origin.folder / "cache"

    def _clone(self, commit: str, *, cached: bool = False) -> Path:
        store = self.cache if cached and self.cache.exists() else None
        return fresh_clone(self._origin.tree, commit, self._tree, store)

    def save_cache(self) -> None:
        """Of the latest job."""
        shutil.copytree(self._tree / STORE, self.cache, dirs_exist_ok=True)

    def plain(self, commit: str) -> Run:
        return self._runner.run(self._clone(commit))

    def after_merge(self, commit: str) -> Run:
        return run_with(self._runner, self._clone(commit, cached=True), mode="affected")

    def _request(self, commit: str) -> Run:
        return run_with(self._runner, self._clone(commit, cached=True), base="HEAD^")

    def sound(self, commit: str) -> PullRequest:
        return PullRequest(commit, _job(self._request(commit)))

    def faulty(self, commit: str, seed: int) -> PullRequest:
        """With the first fault that fails a test. Only the whole suite can acquit one."""
        plain = None
        for fault, altered in islice(self._alterations(commit, seed), FAULTS_TRIED):
            try:
                selected = self._request(altered)
            except SelectorCrashError:
                if self.plain(altered).status is Status.COMPLETE:
                    raise
                continue
            caught = self._is_to_blame(selected, altered, commit)
            if not caught:
                whole = self.plain(altered)
                plain = _job(whole) if whole.status is Status.COMPLETE else plain
            if caught or self._is_to_blame(whole, altered, commit):
                return PullRequest(commit, _job(selected), plain, None, str(fault), caught)
        return replace(self.sound(commit), plain=plain)

    def _is_to_blame(self, run: Run, altered: str, sound: str) -> bool:
        """Whether one of the run's failures repeats under the plain runner, and needs the fault."""
        failing = set(sorted(run.failed)[:FAILURES_CONFIRMED])
        if failing:
            failing &= self._runner.run_only(self._clone(altered), failing).failed
        if failing:
            failing -= self._runner.run_only(self._clone(sound), failing).failed
        return bool(failing)

    def _lines_that_run(self, commit: str) -> set[str]:
        """Found once, by plain pytest. A fault elsewhere would cost a whole run to acquit."""
        file = self._origin.folder / "lines.json"
        if not file.exists() and isinstance(self._runner, PytestRunner):
            env = {"LINE_PROBE_LISTING": str(file)}
            self._runner.run(self._clone(commit), ["-p", "line_probe"], env=env)
        return set(read_json(file)) if file.exists() else set()

    def _alterations(self, commit: str, seed: int) -> Iterator[tuple[Fault, str]]:
        """Stand-ins for the commit, each with a fault; first in the files that it touched."""
        tree = self._origin.tree
        git(tree, "checkout", "--quiet", "--force", "--detach", commit)
        sources = set(filter(self._subject.is_source, git_text(tree, "ls-files").splitlines()))
        touched = sources & set(git_text(tree, "diff", "--name-only", "HEAD^").splitlines())
        lines = self._lines_that_run(commit)
        near, far = (
            [one for one in seeded_faults(tree, files, seed) if not lines or one.key in lines]
            for files in (touched, sources - touched)
        )
        for fault in near[:TRIED_IN_TOUCHED_FILES] + far:
            fault.plant(tree)
            git(tree, "add", "--update")
            files = git_text(tree, "write-tree")
            self._origin.clean()
            message = ["-m", str(fault)]
            yield fault, git_text(tree, "commit-tree", "-p", "HEAD^", *message, files, env=IDENTITY)


def _describe(request: PullRequest) -> str:
    words = [f"{request.selected.tests} tests in {request.selected.wall_s:.1f} s"]
    if request.after_merge:
        words.append(f"{request.after_merge.tests} after the merge")
    if request.fault:
        words.append(f"{'caught' if request.caught else 'MISSED'} {request.fault}")
    return f"{request.commit[:10]}: {'; '.join(words)}"


def summary(requests: list[PullRequest]) -> str:
    plain = [each.plain for each in requests if each.plain]

    def row(name: str, jobs: list[Job]) -> str:
        cells = [name, str(len(jobs))]
        for measure in ("tests", "wall_s", "cpu_s"):
            mean, whole = (fmean(getattr(job, measure) for job in each) for each in (jobs, plain))
            cells.append(f"{mean:.1f} ({mean / whole:.0%})")
        return f"| {' | '.join(cells)} |"

    lines = [
        "| Mean of | Jobs | Tests | Wall time, s | CPU time, s |",
        "| --- | ---: | ---: | ---: | ---: |",
        row("Everything", plain),
        row("Pull requests", [each.selected for each in requests]),
    ]
    if merges := [each.after_merge for each in requests if each.after_merge]:
        lines.append(row("After the merge", merges))
    if caught := [float(each.caught) for each in requests if each.fault]:
        recall = wilson(caught)
        lines.append(
            f"\nCaught {sum(caught):.0f} of {len(caught)} faults "
            f"(change recall {recall.low:.0%} to {recall.high:.0%})."
        )
    return "\n".join(lines)
