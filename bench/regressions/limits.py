"""How even the shards of a saved plan are, and how well a time budget is kept.

Both use mode `order`, so that the whole suite is there to be divided or cut.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from .errors import BenchError
from .jobs import run_with
from .plan import plan_files, read_plan
from .runs import Run, Runner
from .storage import read_json
from .subject import Subject
from .workspace import Workspace

WORST_SHOWN = 8


def _record(subject: Subject, workspace: Workspace) -> Run:
    workspace.clean()
    return run_with(subject.runner, workspace.tree, mode="order")


def _testing_s(run: Run) -> float:
    """From the start of the first test to the end of the last, with all that lies between."""
    results = run.results.values()
    started_s = min((each.finished_s - each.duration_s for each in results), default=0)
    return max((each.finished_s for each in results), default=0) - started_s


def _planned_s(file: Path) -> dict[str, float]:
    tests = (test for each in plan_files(file) for test in read_json(each)["tests"])
    return {test["id"]: test["cost_us"] / 1e6 for test in tests if test["selected"]}


def _evenness(name: str, shards: list[list[float]]) -> str:
    """No split can beat the mean, or the longest test."""
    longest_s = max(map(sum, shards))
    bound_s = max(sum(map(sum, shards)) / len(shards), *(max(each, default=0) for each in shards))
    return f"| {name} | {longest_s:.2f} | {bound_s:.2f} | {longest_s / bound_s - 1:+.1%} |"


def _typical_s(runs: Sequence[Run]) -> dict[str, float]:
    return {test: median(run.results[test].duration_s for run in runs) for test in runs[0].results}


def _save_plan(runner: Runner, tree: Path, file: Path) -> None:
    for earlier in plan_files(file):
        earlier.unlink()
    run_with(runner, tree, mode="order", dry_run=1, plan=file)


def _replay(runner: Runner, tree: Path, file: Path, count: int, **settings: object) -> list[Run]:
    shards = (f"{number}/{count}" for number in range(1, count + 1))
    return [run_with(runner, tree, (), replay=file, shard=each, **settings) for each in shards]


def measure_shards(subject: Subject, count: int, repeats: int, *, record_shards: bool) -> str:
    """Repeats take turns, so that a passing load on the machine falls on no one shard."""
    with subject.workspace("limits") as workspace:
        runner, tree, file = subject.runner, workspace.tree, workspace.folder / "plan.json"
        _record(subject, workspace)
        for _ in range(repeats - 1):
            if record_shards:
                _save_plan(runner, tree, file)
                _replay(runner, tree, file, count)
            else:
                run_with(runner, tree, mode="order")
        _save_plan(runner, tree, file)
        rounds = [_replay(runner, tree, file, count, read_only=1) for _ in range(repeats)]
        planned = Counter(read_plan(plan_files(file)).selected)
        planned_s = _planned_s(file)
    for runs in rounds:
        ran = Counter(test for run in runs for test in run.results)
        if wrong := sorted((ran - planned) + (planned - ran)):
            raise BenchError(f"{len(wrong)} tests did not run exactly once, such as {wrong[0]}")
    shards = [_typical_s(runs) for runs in zip(*rounds, strict=True)]
    errors_s = {test: took - planned_s[test] for shard in shards for test, took in shard.items()}
    worst = sorted(errors_s, key=lambda test: -abs(errors_s[test]))[:WORST_SHOWN]
    return "\n".join(
        [
            f"| {count} shards of {len(planned)} tests | Longest, s | Bound, s | Over |",
            "| --- | ---: | ---: | ---: |",
            _evenness("As planned", [[planned_s[test] for test in shard] for shard in shards]),
            *(
                _evenness("One round", [list(_typical_s([run]).values()) for run in runs])
                for runs in rounds
            ),
            _evenness("Each test's median", [list(shard.values()) for shard in shards]),
            "\nFarthest from the plan:",
            *(f"{errors_s[test]:+.2f} s  {test}" for test in worst),
        ]
    )


def measure_budgets(subject: Subject, shares: Sequence[float]) -> str:
    """Each budget is given as a time: that share of the recorded run's."""
    lines = ["| Budget, s | Tests | Testing, s | Off by | Whole run, s |", "| ---: " * 5 + "|"]
    with subject.workspace("limits") as workspace:
        whole_s = _testing_s(_record(subject, workspace))
        for budget_s in (share * whole_s for share in shares):
            budget = f"{budget_s * 1000:.0f}ms"
            run = run_with(subject.runner, workspace.tree, mode="order", budget=budget, read_only=1)
            lines.append(
                f"| {budget_s:.2f} | {len(run.results)} | {_testing_s(run):.2f} "
                f"| {_testing_s(run) / budget_s - 1:+.1%} | {run.process.wall_s:.2f} |"
            )
    return "\n".join(lines)
