"""A plan after one function was edited, beside `git status` on the same generated tree."""

import random
from pathlib import Path
from statistics import median

from .timing import PLAN_DRIVER, Timed, report, run

HUB_FUNCTION = 0
GIT_SETTINGS = ["-c", "user.name=bench", "-c", "user.email=a@example.invalid", "-c", "gc.auto=0"]


def _plan_after(root: Path, tests: int, edit: str, function: int) -> tuple[Timed, Timed]:
    run(PLAN_DRIVER, root, tests, edit, function)
    status = run("git", "status", folder=root)
    plan = run(PLAN_DRIVER, root, tests, "plan")
    run(PLAN_DRIVER, root, tests, "undo", function)
    return plan, status


def _report(subject: str, pairs: list[tuple[Timed, Timed]]) -> None:
    plans, statuses = zip(*pairs, strict=True)
    selected, kib = zip(*(map(int, plan.output.split()) for plan in plans), strict=True)
    report(
        subject,
        median(plan.seconds for plan in plans),
        "git status",
        median(status.seconds for status in statuses),
        f"{median(kib) / 1024:.0f} MiB; {median(selected):.0f} tests selected",
    )


def _measure_size(scratch: Path, tests: int, edits: int) -> None:
    root = scratch / f"generated-{tests}"
    run(PLAN_DRIVER, root, tests, "write")
    run("git", "init", "--quiet", folder=root)
    run("git", "add", ".", folder=root)
    run("git", *GIT_SETTINGS, "commit", "--quiet", "--message=Generate", folder=root)
    recording = run(PLAN_DRIVER, root, tests, "record")
    print(f"Storing the first run of {tests:,} tests: {recording.seconds:.1f} s")
    functions = random.Random(1).sample(range(10**9), edits)
    for subject, edit, places in [
        ("The first plan, which writes the caches", "edit", functions[:1]),
        (f"Plan for {tests:,} tests", "edit", functions),
        ("The same in the biggest hub", "edit", [HUB_FUNCTION]),
        ("The same after a function is added", "add", functions[:3]),
    ]:
        _report(subject, [_plan_after(root, tests, edit, place) for place in places])


def measure_planning(scratch: Path, sizes: list[int], edits: int) -> None:
    for tests in sizes:
        _measure_size(scratch, tests, edits)
