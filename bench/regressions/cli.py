"""The command line."""

import argparse
import io
import os
import shlex
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from . import pull_requests
from .catalogue import HALVES
from .compare import compare
from .errors import BenchError
from .git import git_text
from .learn import SCORERS, Lesson, learn
from .limits import measure_budgets, measure_shards
from .maven_runner import MavenRunner
from .mine import MiningLimits, mine
from .orders import measure_orders
from .overhead import measure_overhead
from .plant import plant
from .pytest_runner import PytestRunner
from .report import report
from .runs import Runner
from .selectors import MAVEN_SELECTORS, PYTEST_SELECTORS, selector_for
from .subject import Subject

Command = Callable[[argparse.Namespace], int]


class _Parser(argparse.ArgumentParser):
    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        return shlex.split(arg_line, comments=True)


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    # Unwinding ends the runner's process group, which a plain SIGTERM would leave behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        exit_code: int = options.command(options)
    except BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("interrupted; the same command goes on from here", file=sys.stderr)
        return 130
    return exit_code


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="python -m bench.regressions",
        description="Measure test selectors on real regressions. @FILE reads options from a file.",
        fromfile_prefix_chars="@",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    subject = _subject_options()
    half = _Parser(add_help=False)
    half.add_argument("--half", choices=HALVES, required=True)
    fresh = _Parser(add_help=False)
    fresh.add_argument("--fresh", action="store_true", help="drop earlier results; do not resume")

    def command(
        name: str, action: Command, purpose: str, *parents: _Parser
    ) -> Callable[..., object]:
        subparser = commands.add_parser(name, parents=parents, help=purpose, description=purpose)
        subparser.set_defaults(command=action)
        return subparser.add_argument

    add = command("mine", _mine, "find regressions and the tests that they fail", subject)
    add("--limit", type=_positive, metavar="N", help="stop when N are kept")
    add("--minutes", type=float, help="start no new commit after this long")
    add("--screen", action="store_true", help="let the tests that a commit touched decide")
    add("--development", type=int, metavar="N", help="with --screen: full runs for N of that half")
    add("--baseline-runs", type=_positive, default=3, metavar="N", help="of unchanged code (3)")

    add = command("compare", _compare, "put the regressions to selectors", subject, half, fresh)
    add("--selectors", nargs="+", required=True, metavar="NAME", help=_selector_names())
    add("--limit", type=_positive, metavar="N", help="only the first N of the half")

    add = command("order", _order, "find each order's wait for a failure", subject, half, fresh)
    add("--orders", nargs="+", default=[], metavar="NAME", help="besides predictive (all)")

    add = command("learn", _learn, "train without a half, and try it", subject, half, fresh)
    add("--minutes", type=float, default=15, help="of training (15)")
    add("--scorers", nargs="+", choices=SCORERS, default=["auto", "rule"], help="(auto rule)")
    add("--no-history", action="store_true", help="in a copy without its git history")

    add = command("overhead", _overhead, "time tiebreak against the plain runner", subject, fresh)
    add("--repeats", type=_positive, default=5, metavar="N", help="(5)")

    add = command("plant", _plant, "check tiebreak on simple planted faults", subject, fresh)
    add("--faults", type=_positive, default=5, metavar="N", help="that fail a test (5)")
    add("--seed", type=int, default=1, help="(1)")

    add = command("pull-requests", _pull_requests, "replay commits as CI would", subject, fresh)
    add("--commits", type=_positive, default=100, metavar="N", help="the last N (100)")
    add("--settle-every", type=_positive, default=1, metavar="N", help="merges run the rest (1)")

    add = command("shards", _shards, "see how even the shards of a saved plan are", subject)
    add("--shards", type=_positive, default=8, metavar="N", help="(8)")
    add("--repeats", type=_positive, default=3, metavar="N", help="of recording and replay (3)")
    add("--record-shards", action="store_true", help="record in shards after the first run")

    add = command("budget", _budget, "see how well a time budget is kept", subject)
    add(
        "--percent", type=_positive, nargs="+", default=[10, 25, 50], help="of the suite (10 25 50)"
    )

    add = command("report", _report, "print the results as Markdown", half)
    add("work", type=Path, nargs="+", help="the work folder of each project")
    return parser


def _selector_names() -> str:
    return f"pytest: {', '.join(PYTEST_SELECTORS)}; Maven: {', '.join(MAVEN_SELECTORS)}"


def _subject_options() -> _Parser:
    parser = _Parser(add_help=False)
    add = parser.add_argument_group("subject").add_argument
    add("--checkout", type=Path, required=True, help="a git checkout; it is only read")
    add("--work", type=Path, help="for clones and results (the checkout's path plus .bench)")
    add("--source", action="append", metavar="GLOB", required=True, help="* also matches /")
    add("--tests", action="append", metavar="GLOB", required=True, help="wins over --source")
    runner = parser.add_mutually_exclusive_group(required=True).add_argument
    runner("--python", metavar="PATH", help="use pytest, in this interpreter")
    runner("--maven", nargs="?", const="mvn", metavar="PATH", help="use Maven")
    add("--runner-args", default="", metavar="TEXT", help="for every run, as --runner-args='-o'")
    add("--import-root", action="append", metavar="FOLDER", help="put first on the path (. src)")
    add("--timeout", type=float, default=900, metavar="SECONDS", help="for one run (900)")
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _subject(options: argparse.Namespace) -> Subject:
    checkout = options.checkout.resolve()
    revision = git_text(checkout, "rev-parse", "HEAD")
    work = (options.work or checkout.with_name(checkout.name + ".bench")).resolve()
    if work.is_relative_to(checkout):
        raise BenchError(f"{work} lies in the checkout, which must not change; name another --work")
    arguments = shlex.split(options.runner_args)
    runner: Runner
    if options.maven:
        runner = MavenRunner(_program(options.maven), arguments, options.timeout)
    else:
        roots = options.import_root or [".", "src"]
        runner = PytestRunner(_program(options.python), arguments, roots, checkout, options.timeout)
    return Subject(checkout, revision, work, options.source, options.tests, runner)


def _program(name: str) -> str:
    """Absolute, but with links kept: a virtual environment's interpreter is one."""
    return os.path.abspath(name) if os.sep in name else name


def _mine(options: argparse.Namespace) -> int:
    seconds = None if options.minutes is None else options.minutes * 60
    limits = MiningLimits(options.limit, options.development, seconds)
    subject = _subject(options)
    mine(subject, limits, screen=options.screen, baseline_runs=options.baseline_runs)
    return 0


def _compare(options: argparse.Namespace) -> int:
    subject = _subject(options)
    for name in options.selectors:
        selector_for(subject.runner, name)  # A misspelt last name must not cost the wait for it.
    for name in options.selectors:
        compare(subject, name, options.half, limit=options.limit, fresh=options.fresh)
    return 0


def _order(options: argparse.Namespace) -> int:
    measure_orders(_subject(options), options.orders, options.half, fresh=options.fresh)
    return 0


def _learn(options: argparse.Namespace) -> int:
    options.timeout += options.minutes * 60
    lesson = Lesson(options.half, options.minutes, history=not options.no_history)
    print(learn(_subject(options), lesson, options.scorers, fresh=options.fresh))
    return 0


def _overhead(options: argparse.Namespace) -> int:
    measure_overhead(_subject(options), options.repeats, fresh=options.fresh)
    return 0


def _plant(options: argparse.Namespace) -> int:
    planted = plant(_subject(options), options.faults, options.seed, fresh=options.fresh)
    handled = sum(each.reruns and each.clears for each in planted)
    counted = sum(not each.discard for each in planted)
    print(f"{handled} of {counted} faults were caught, rerun and cleared")
    return 0 if handled == counted >= options.faults else 1


def _pull_requests(options: argparse.Namespace) -> int:
    subject, count = _subject(options), options.commits
    requests = pull_requests.replay(subject, count, options.settle_every, fresh=options.fresh)
    print(pull_requests.summary(requests))
    return 0


def _shards(options: argparse.Namespace) -> int:
    subject, count = _subject(options), options.shards
    print(measure_shards(subject, count, options.repeats, record_shards=options.record_shards))
    return 0


def _budget(options: argparse.Namespace) -> int:
    print(measure_budgets(_subject(options), [percent / 100 for percent in options.percent]))
    return 0


def _report(options: argparse.Namespace) -> int:
    print(report(options.work, options.half))
    return 0
