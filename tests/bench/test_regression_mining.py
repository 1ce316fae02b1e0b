"""Mining and comparing on a tiny generated history, with real git and pytest."""

import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bench.regressions.catalogue import load_catalogue
from bench.regressions.cli import main
from bench.regressions.git import git, git_text
from bench.regressions.orders import load_waits
from bench.regressions.trials import load_trials
from bench.regressions.workspace import IDENTITY

FAILS_ONCE = """\
import os
def value():
    first = not os.path.exists("seen")
    open("seen", "w").close()
    return 0 if first else 1
"""


def commit(checkout: Path, title: str, files: dict[str, str]) -> None:
    for path, text in files.items():
        (checkout / path).parent.mkdir(exist_ok=True)
        (checkout / path).write_text(text, encoding="utf-8")
    git(checkout, "add", ".")
    git(checkout, "-c", "commit.gpgSign=false", "commit", "-m", title, env=IDENTITY)


def module(name: str, result: str) -> dict[str, str]:
    return {f"src/{name}.py": f"def value():\n    return {result}\n"}


def check(name: str, expected: int, of: str = "") -> dict[str, str]:
    test = (
        f"import {of or name}\ndef test_value():\n    assert {of or name}.value() == {expected}\n"
    )
    return {f"tests/test_{name}.py": test}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("shop")
    git(folder, "init")
    start = module("price", "1") | module("tax", "1") | module("tidy", "2 - 1")
    commit(folder, "Start", start | {"src/luck.py": FAILS_ONCE} | check("broken", 0, of="tidy"))
    commit(folder, "Fix tax", module("tax", "2") | check("tax", 2))
    commit(folder, "Rewrite tax", module("tax", "1 + 1"))
    commit(folder, "Add stock", module("stock", "5") | check("stock", 5))
    commit(folder, "Calm luck", module("luck", "1") | check("luck", 1))
    commit(folder, "Tidy", module("tidy", "1") | check("tidy", 1))
    commit(folder, "Fix price", module("price", "2") | check("price", 2))
    commit(folder, "Test the total", check("total", 2, of="price"))
    return folder


def run(command: str, checkout: Path, work: Path, *options: str) -> int:
    subject = ["--checkout", str(checkout), "--work", str(work), "--python", sys.executable]
    return main([command, *subject, "--source", "src/*", "--tests", "tests/*", *options])


@pytest.fixture(scope="module")
def mined(checkout: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Mined in two goes, so every claim about it also holds for resuming."""
    work = tmp_path_factory.mktemp("work")
    assert run("mine", checkout, work, "--baseline-runs", "1", "--limit", "1") == 0
    assert len(load_catalogue(work).regressions) == 1
    assert run("mine", checkout, work) == 0
    return work


def test_regressions_are_numbered_newest_first(mined: Path) -> None:
    kept = [(each.number, each.half, each.title) for each in load_catalogue(mined).regressions]
    assert kept == [(1, "reported", "Fix price"), (2, "development", "Add stock")]


def test_truth_has_every_failing_test_but_the_one_that_always_fails(mined: Path) -> None:
    failing = load_catalogue(mined).regressions[0].failing
    assert failing == ["tests/test_price.py::test_value", "tests/test_total.py::test_value"]


def test_a_file_that_cannot_be_collected_fails_its_tests(mined: Path) -> None:
    assert load_catalogue(mined).regressions[1].failing == ["tests/test_stock.py::test_value"]


def test_discards_are_counted_by_cause(mined: Path) -> None:
    assert load_catalogue(mined).discards_by_cause() == {
        "fails no test": 1,
        "does not fail repeatably": 1,
        "does not undo cleanly": 1,
    }


@pytest.mark.usefixtures("mined")
def test_the_checkout_is_left_alone(checkout: Path) -> None:
    assert git_text(checkout, "status", "--porcelain", "--ignored") == ""


def test_a_screened_regression_still_gets_its_truth_from_a_full_run(
    checkout: Path, mined: Path, tmp_path: Path
) -> None:
    assert run("mine", checkout, tmp_path, "--screen", "--baseline-runs", "1", "--limit", "1") == 0
    [regression] = load_catalogue(tmp_path).regressions
    assert regression.witnesses == ["tests/test_price.py::test_value"]
    assert regression.failing == load_catalogue(mined).regressions[0].failing


def test_compare_lists_the_failing_tests_that_did_not_run(checkout: Path, mined: Path) -> None:
    narrowed = ("--selectors", "plain", "--runner-args=-k price")
    assert run("compare", checkout, mined, "--half", "reported", *narrowed) == 0
    trial = load_trials(mined, "plain")[1]
    assert (trial.tests_selected, trial.missed) == (1, ["tests/test_total.py::test_value"])
    assert 0 < (trial.first_failure_s or 0) < (trial.wall_s or 0)


def test_order_finds_the_wait_for_the_first_failure(checkout: Path, mined: Path) -> None:
    options = ("--half", "reported", "--orders", "keep", "--runner-args=-p no:randomly")
    assert run("order", checkout, mined, *options) == 0
    durations_s = load_catalogue(mined).durations_s
    up_to_price = [f"tests/test_{name}.py::test_value" for name in ("broken", "luck", "price")]
    assert load_waits(mined, "keep") == {1: pytest.approx(sum(map(durations_s.get, up_to_price)))}
    assert load_waits(mined, "predictive").keys() == {1}


def test_learn_hides_the_half_that_it_reports(
    checkout: Path, mined: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    assert run("learn", checkout, mined, "--half", "reported", "--minutes", "0.2") == 0
    said = capsys.readouterr().out
    assert "| rule | 1 |" in said
    assert 10 < int(re.findall(r"(\d+) MiB at its peak", said)[0]) < 1024
    store = mined / "clones/learn-reported-0.2m/snapshots/trained/.tiebreak/store.db"
    with closing(sqlite3.connect(store)) as connection:
        taught = {commit for (commit,) in connection.execute("SELECT commit_id FROM change")}
    assert [each.commit in taught for each in load_catalogue(mined).regressions] == [False, True]


def test_an_unknown_selector_is_told_the_choices(
    checkout: Path, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    assert run("compare", checkout, tmp_path, "--half", "reported", "--selectors", "starts") == 2
    assert "choose from tiebreak, testmon, plain" in capsys.readouterr().err
