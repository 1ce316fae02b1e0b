import os
import subprocess
import sys
from pathlib import Path

import pytest


def consult(*arguments, script="oracle.py", **variables):
    command = [sys.executable, Path(__file__).with_name(script), *arguments]
    env = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")} | variables
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False).stdout


@pytest.mark.parametrize(("first", "games"), [(0, 2), pytest.param(2, 10, marks=pytest.mark.slow)])
def test_no_test_whose_number_changed_is_left_out(first, games):
    assert consult(f"--first={first}", f"--games={games}") == f"0 of {games} games failed\n"


@pytest.mark.slow
def test_an_engine_that_is_blind_to_a_package_is_caught():
    assert "was left out, and has never passed with" in consult(TIEBREAK_IGNORE="pkg/**")


@pytest.mark.slow
def test_an_engine_that_is_blind_to_java_classes_is_caught():
    said = consult("--java", "--first=25", "--steps=8", "--no-shrinking", TIEBREAK_IGNORE="**")
    assert "was left out, and has never passed with" in said


@pytest.mark.parametrize("steps", [6, pytest.param(25, marks=pytest.mark.slow)])
def test_no_java_test_whose_number_changed_is_left_out(steps):
    assert consult("--java", f"--first={steps}", f"--steps={steps}") == "0 of 1 games failed\n"


@pytest.mark.parametrize("games", ["0", pytest.param("12345", marks=pytest.mark.slow)])
def test_caches_and_threads_change_no_plan(games):
    counts = consult(*games, script="same_plans.py").split()
    assert len(counts) == len(games)
    assert min(map(int, counts)) > 15
