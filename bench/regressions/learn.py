"""Train with one half of the regressions hidden, and put that half to each scorer.

After training no test runs: a selection is read from a dry run.
"""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .catalogue import Catalogue, Regression, load_catalogue
from .compare import judge
from .maven_runner import MavenRunner
from .metrics import Observation, summarise
from .plan import plan_files, read_plan
from .selectors import STRICT, TIEBREAK, Running, Selection, tiebreak_for
from .storage import read_json, write_json
from .subject import Subject
from .workspace import Workspace

TRAINED = "trained"
SCORERS = ("auto", "rule", "forest", "boosting")


@dataclass(frozen=True)
class Lesson:
    half: str
    minutes: float
    history: bool

    @property
    def name(self) -> str:
        return f"{self.half}-{self.minutes:g}m" + ("" if self.history else "-no-history")


def learn(subject: Subject, lesson: Lesson, scorers: Sequence[str], *, fresh: bool) -> str:
    catalogue = load_catalogue(subject.work, subject.revision)
    hidden = [each.commit for each in catalogue.regressions if each.half == lesson.half]
    env = {**STRICT, "TIEBREAK_IGNORE_COMMITS": ",".join(hidden)}
    folder = subject.work / "learned" / lesson.name
    lines = [
        "| Scorer | Regressions | Tests | Time | Recall | Pooled | Change recall | Stated |",
        "| --- | --- | --- | --- | --- | --- | --- | --- |",
    ]
    with subject.workspace(f"learn-{lesson.name}", history=lesson.history) as workspace:
        if fresh or not workspace.has_snapshot(TRAINED):
            workspace.drop(TRAINED)
            shutil.rmtree(folder, ignore_errors=True)
            _train(subject, workspace, lesson, env)
        for scorer in scorers:
            file = folder / f"{scorer}.json"
            trials = read_json(file) if file.exists() else {}
            for regression in catalogue.with_truth(lesson.half):
                if regression.commit not in trials:
                    workspace.restore(TRAINED)
                    workspace.apply(subject.patch_file(regression.commit))
                    settings = {**env, "TIEBREAK_SCORER": scorer}
                    trials[regression.commit] = _try(
                        subject, workspace.tree, settings, regression, catalogue
                    )
                    write_json(file, trials)
            lines.append(_line(scorer, list(trials.values()), catalogue))
    return "\n".join(lines)


def _train(subject: Subject, workspace: Workspace, lesson: Lesson, env: Mapping[str, str]) -> None:
    budget = f"{lesson.minutes:g}m"
    if isinstance(subject.runner, MavenRunner):
        arguments = [f"{TIEBREAK}:train", f"-Dtiebreak.train={budget}"]
    else:
        arguments = [f"--predictive-train={budget}"]
    workspace.clean()
    replace(tiebreak_for(subject.runner).running, env=env).record(subject.runner, workspace.tree)
    training = Running(arguments, env).run(subject.runner, workspace.tree).process
    print(*(line for line in training.output.splitlines()[-20:] if "tiebreak: " in line), sep="\n")
    print(f"Training took {training.wall_s:.0f} s, and {training.peak_mib:.0f} MiB at its peak")
    workspace.save(TRAINED)


def _try(
    subject: Subject,
    tree: Path,
    env: Mapping[str, str],
    regression: Regression,
    catalogue: Catalogue,
) -> dict[str, Any]:
    tiebreak = tiebreak_for(subject.runner)
    file = tree.with_name("plan.json")
    for earlier in plan_files(file):
        earlier.unlink()
    planner = Running([*tiebreak.dry_run, f"{tiebreak.plan_option}={file}"], env)
    # A test whose file cannot be collected is in no plan, and fails the run all the same.
    uncollected = planner.run(subject.runner, tree, catalogue.durations_s).failed
    selected = {*read_plan(plan_files(file)).selected, *uncollected}
    trial = judge(Selection(selected), regression, catalogue)
    models = [plan for plan in map(read_json, plan_files(file)) if plan["model"]]
    return {
        "failing": len(regression.failing or ()),
        "missed": trial.missed,
        "tests": trial.tests_selected,
        "time_s": trial.test_time_selected_s,
        "scorer": models[0]["scorer"] if models else "rule",
        "stated": models[0]["model"]["held_out_recall"] if models else None,
    }


def _line(scorer: str, trials: Sequence[Mapping[str, Any]], catalogue: Catalogue) -> str:
    if not trials:
        return f"| {scorer} | 0 |"
    summary = summarise(
        [
            Observation(
                failing=trial["failing"],
                failing_selected=trial["failing"] - len(trial["missed"]),
                share_of_tests=trial["tests"] / len(catalogue.durations_s),
                share_of_time=trial["time_s"] / sum(catalogue.durations_s.values()),
            )
            for trial in trials
        ]
    )
    deciders = {trial["scorer"] for trial in trials if trial["stated"] is not None} or {"rule"}
    stated = [trial["stated"] for trial in trials if trial["stated"] is not None]
    recall = summary.mean_recall
    cells = [
        scorer if deciders == {scorer} else f"{scorer} ({', '.join(sorted(deciders))})",
        str(len(trials)),
        f"{summary.share_of_tests.value:.1%}",
        f"{summary.share_of_time.value:.1%}",
        f"{recall.value:.1%} ({recall.low:.0%} to {recall.high:.0%})",
        f"{summary.pooled_recall:.1%}",
        f"{summary.change_recall.value:.1%}",
        f"{max(stated):.1%}" if stated else "none",
    ]
    return f"| {' | '.join(cells)} |"
