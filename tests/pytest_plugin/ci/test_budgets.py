"""The most valuable tests that fit. The suite claims 45 seconds, of which 6 are the quick tests."""

import json

import pytest
from timed import QUICK, SECONDS, SLOW, TIMED, record_and_touch, set_durations


@pytest.fixture
def timed(project):
    return record_and_touch(project)


@pytest.mark.matrix
def test_a_budget_runs_the_best_value_and_the_rest_stays_owed(timed):
    run = timed.run("--predictive-budget=7s")
    assert (run.exit_code, run.ran) == (0, QUICK)
    assert "leaves out 6 tests (about 39.0s)" in run.said
    assert "finds 50% of the failures to expect; 6 affected tests still owed" in run.said
    assert timed.run("--predictive-mode=affected").ran == SLOW


def test_a_percentage_is_of_the_whole_suite(timed):
    assert timed.run("--predictive-budget=25%").ran == QUICK | {"test_0_slow"}


def test_tests_that_must_run_break_the_budget_and_say_so(timed):
    run = timed.run("--predictive-budget=2s", "--predictive-always-run=test_5_slow")
    assert run.ran == {"test_5_slow"}
    assert "must run take about 9.0s, more than the 2.0s" in run.said


def test_a_budget_that_nothing_fits_is_said_aloud(timed):
    run = timed.run("--predictive-budget=500ms", "--predictive-plan=plan.json")
    assert (run.exit_code, run.ran) == (0, set())
    assert "finds 0% of the failures to expect; 12 affected tests still owed" in run.said
    tests = json.loads((timed.root / "plan.json").read_text())["tests"]
    assert {test["reason"] for test in tests} == {"over-budget"}


@pytest.mark.slow
def test_workers_multiply_the_time(timed):
    timed.plugins = ["xdist"]
    timed.record(None, "-n2")
    set_durations(timed, SECONDS)
    timed.edit("tool.py", "+value", "0 + value")
    assert timed.run("-n2", "--predictive-budget=3.5s").ran == QUICK


def test_a_budget_says_when_it_has_no_times_to_go_by(project):
    run = project.record(TIMED, "--predictive-budget=1m")
    assert "the budget may not hold: the store has no time for 12 tests" in run.said


@pytest.mark.matrix
def test_tests_that_are_slower_than_recorded_stop_at_the_budget_and_stay_owed(project):
    sleepy = """
        import time
        import pytest
        from tool import use

        @pytest.fixture(scope="module")
        def place():
            yield

        def test_NAME(place):
            time.sleep(use(0.5))
        """
    names = {f"test_{letter}" for letter in "abcdef"}
    files = {f"tests/{name}.py": sleepy.replace("test_NAME", name) for name in names}
    project.record(files | {"tool.py": "def use(value):\n    return 0\n"})
    set_durations(project, dict.fromkeys(names, 0))
    project.edit("tool.py", "return 0", "return value")
    run = project.run(
        "--predictive-budget=400ms", "--predictive-order=keep", "--predictive-always-run=test_e"
    )
    assert (run.exit_code, run.ran) == (0, {"test_a", "test_b", "test_e"})
    assert "slower than recorded, so the budget of 400ms left out 3 more" in run.said
    assert "3 affected tests still owed" in run.said
    assert project.run("--predictive-mode=affected").ran == names - run.ran
