"""Plays random edits, branch switches, filtered runs and kills, and compares with plain runs.

Each test checks a number. A test may be left out only if it has passed with today's number, which
is stricter than comparing outcomes. A failure is shrunk, and printed with its files.
"""

import argparse
import difflib
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

from players import JavaPlayer, PythonPlayer


@dataclass
class Step:
    project: list
    mode: str
    filter: list
    kill_after: int = 0
    repeat: bool = False


def draw_game(player, seed, length):
    random, programs = Random(seed), player.programs
    projects = [programs.draw_project(random)]
    steps = []
    for _ in range(length):
        switches = random.random() < 0.15
        projects.append(
            random.choice(projects) if switches else programs.edit(random, projects[-1])
        )
        step = Step(projects[-1], random.choice(["select", "affected"]), [])
        match random.randrange(8):
            case 0:
                step.filter = random.choice(player.filters)
            case 1:
                step.kill_after = random.randrange(1, 4)
            case 2:
                step.repeat = True
        steps.append(step)
    return steps


def check_out(root, before, after):
    for name in before.keys() - after.keys():
        (root / name).unlink()
    for name, text in after.items():
        if before.get(name) != text:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)


def _judge(truth, run, passes):
    """For a run that was neither filtered nor killed."""
    for name, (passed, number) in truth.results.items():
        if name not in run.results and not (passed and number in passes[name]):
            return f"{name} was left out, and has never passed with {number}"
    if bool(run.exit_code) != bool(truth.exit_code):
        return f"the exit code is {run.exit_code}, and a plain run's {truth.exit_code}"
    return None


def play(player, steps, sound_modes):
    """Gives the number of the first step that breaks a promise, and how; or None."""
    passes, files = defaultdict(set), {}
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for number, step in enumerate(steps):
            before, files = files, player.programs.files_of(step.project)
            check_out(root, before, files)
            player.build(root, step.project)
            run = player.run(step.mode, step.filter, step.kill_after)
            for name, (passed, checked) in run.results.items():
                if passed:
                    passes[name].add(checked)
            problem = "tiebreak failed" if run.exit_code in (3, 99) else None
            if step.mode in sound_modes and not step.filter and run.exit_code >= 0:
                problem = problem or _judge(player.run_plainly(), run, passes)
            if step.repeat and not problem:
                run = player.run(step.mode, step.filter)
                again = [name for name, (passed, _) in run.results.items() if passed]
                problem = f"a repeat ran {again}, which passed" if again else None
            if problem:
                return number, f"{problem}\n{run.output}"
    return None


def shrink(player, steps, sound_modes):
    for number in reversed(range(len(steps) - 1)):
        fewer = steps[:number] + steps[number + 1 :]
        if play(player, fewer, sound_modes):
            steps = fewer
    return steps


def describe(player, steps, problem):
    files = {}
    for step in steps:
        before, files = files, player.programs.files_of(step.project)
        for name in sorted(before.keys() | files.keys()):
            texts = (each.get(name, "").splitlines(keepends=True) for each in (before, files))
            print(*difflib.unified_diff(*texts, name, name), sep="", end="")
        print(
            f"\n$ {step.mode}",
            *step.filter,
            f"(killed after {step.kill_after})" * bool(step.kill_after),
        )
    print(problem)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first game's seed")
    parser.add_argument("--games", type=int, default=1)
    parser.add_argument("--steps", type=int, default=25, help="in each game")
    parser.add_argument("--select", action="store_true", help="hold mode select to it too")
    parser.add_argument("--java", action="store_true", help="play in Java, not Python")
    parser.add_argument("--no-shrinking", action="store_true", help="show a failure as it came")
    options = parser.parse_args()
    player = JavaPlayer() if options.java else PythonPlayer()
    sound_modes = {"affected", "select"} if options.select else {"affected"}
    failures = 0
    for seed in range(options.first, options.first + options.games):
        steps = draw_game(player, seed, options.steps)
        if failure := play(player, steps, sound_modes):
            failures += 1
            print(f"== game {seed}")
            steps = steps[: failure[0] + 1]
            if not options.no_shrinking:
                steps = shrink(player, steps, sound_modes)
                failure = play(player, steps, sound_modes) or failure
            describe(player, steps, failure[1])
    print(f"{failures} of {options.games} games failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
