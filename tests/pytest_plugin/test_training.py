"""`pytest --predictive-train` and `tiebreak backfill`, on small projects with a history."""

import os
import re
import signal
import subprocess
import sys
import time

import pytest
from scenario import HANG_SECONDS

SUMS = "def add(a, b):\n    return a + b\n\n\ndef halve(a):\n    return a / 2\n"
TESTS = """
    from app.sums import add, halve

    def test_add():
        assert add(1, 2) == 3

    def test_halve():
        assert halve(3) == 1.5
"""


def with_a_fix(project, package="src/app", more=None):
    """Two commits, of which the second mends `halve` and adds its test. Gives that one's id."""
    project.write({f"{package}/__init__.py": "", f"{package}/sums.py": SUMS.replace("/", "//")})
    project.write(more or {})
    project.commit("Begin")
    project.write({f"{package}/sums.py": SUMS, "tests/test_sums.py": TESTS})
    project.commit("Keep the fraction")
    return project.git("rev-parse", "HEAD")


def install(project, files):
    """As an installer would, into a folder whose .pth files Python reads."""
    info = project.site_packages / "app-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: app\nVersion: 1.0\n")
    (info / "RECORD").write_text("".join(f"{name},sha256=x,1\n" for name in files))
    if any(name.endswith(".pth") for name in files):
        (info / "direct_url.json").write_text('{"dir_info": {"editable": true}}')
    files["sitecustomize.py"] = f"import site; site.addsitedir({str(project.site_packages)!r})"
    for name, text in files.items():
        (project.site_packages / name).parent.mkdir(exist_ok=True)
        (project.site_packages / name).write_text(text)


def install_with_path_file(project):
    install(project, {"app.pth": f"{project.root / 'src'}\n"})


def install_with_finder(project):
    finder = f"""
import sys
from importlib.util import spec_from_file_location
MAPPING = {{'app': '{project.root / "src/app"}'}}
class Finder:
    def find_spec(self, name, path, target=None):
        if name in MAPPING:
            return spec_from_file_location(name, MAPPING[name] + "/__init__.py")
sys.meta_path.insert(0, Finder())
"""
    install(project, {"app.pth": "import app_finder\n", "app_finder.py": finder})


def install_a_copy(project):
    install(project, {"app/__init__.py": "", "app/sums.py": SUMS})


def labels(project, source):
    """The commit, the test's name and whether it failed, for each sample from a source."""
    rows = project.table("scores", "--store", project.store)
    return {
        (row["commit"], row["test"].partition("::")[2], bool(row["failed"]))
        for row in rows
        if row["source"] == source
    }


def start(project, *arguments, cwd="."):
    plugins = [f"-p{name}" for name in ["observer", "tiebreak", *project.plugins]]
    env = project.environment({"OBSERVER_LOG": os.devnull})
    command = [sys.executable, "-m", "pytest", *plugins, "-v", "--predictive-train", *arguments]
    return subprocess.Popen(
        command,
        cwd=project.root / cwd,
        env=env,
        stdout=subprocess.PIPE,
        text=True,
    )


def train_on_fixes(project, *arguments, **options):
    """What a training says if it is interrupted at its first mutant. A fix comes before that."""
    said = ""
    with start(project, *arguments, **options) as training:
        while "mutant at" not in said and (line := training.stdout.readline()):
            said += line
        training.send_signal(signal.SIGINT)
        said += training.stdout.read()
    print(said)
    assert training.returncode == pytest.ExitCode.INTERRUPTED
    return said


def failures(project, source):
    return {(commit, test) for commit, test, failed in labels(project, source) if failed}


def snapshot(project):
    paths = [path for path in project.root.rglob("*") if project.store not in (path, *path.parents)]
    return {path: path.lstat().st_ctime_ns for path in paths}


def wait_until(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def scratch(project, tmp_path):
    folder = tmp_path / "scratch"
    folder.mkdir()
    project.env["TMPDIR"] = str(folder)
    return folder


@pytest.mark.matrix
def test_a_fix_is_undone_in_a_copy_and_only_steady_tests_give_labels(project, scratch, tmp_path):
    unsteady = f"""
        import os, pathlib, subprocess, sys
        from app.sums import halve

        def test_red():
            assert halve(3) == 0

        def test_flaky():
            count = pathlib.Path({str(tmp_path / "count")!r})
            with count.open("a") as file:
                file.write("x")
            assert halve(2) == 1 and len(count.read_text()) not in (3, 4, 5)

        def test_in_a_child():
            check = "from app.sums import halve; assert halve(1)"
            subprocess.run([sys.executable, "-c", check], check=True)

        def test_writes():
            pathlib.Path(os.environ["OUTPUT"], "litter").touch()
            pathlib.Path(os.environ["DATABASE"].removeprefix("sqlite:///")).touch()
            pathlib.Path("linked/more litter").touch()
    """
    fix = with_a_fix(project, more={"tests/test_more.py": unsteady})
    install_with_path_file(project)
    (project.root / "linked").symlink_to(project.root / "src")
    (tmp_path / "alias").symlink_to(project.root)
    project.env["OUTPUT"] = str(tmp_path / "alias/tests")
    project.env["DATABASE"] = f"sqlite:///{project.root}/test.db"
    before = snapshot(project)

    said = train_on_fixes(project, "-x", f"--junitxml={project.root}/x.xml")

    assert said.startswith("tiebreak: training for 15m00s: the tests will run on altered code")
    assert "learned from 1 past fix, of which 1 made tests fail" in said
    assert re.search(r"left out 2 tests .*test_flaky.*test_red", said)
    assert failures(project, "past-fix") == {(fix, "test_halve"), (fix, "test_in_a_child")}
    assert (fix, "test_add", False) in labels(project, "past-fix")
    assert snapshot(project) == before
    assert not list(scratch.iterdir())

    again = train_on_fixes(project)
    assert "going on where the last training stopped" in again
    assert "learned from 0 past fixes" in again


@pytest.mark.parametrize("installer", [install_with_path_file, install_with_finder])
def test_the_traces_from_the_copy_serve_the_next_run(project, installer):
    fix = with_a_fix(project)
    installer(project)
    train_on_fixes(project)
    assert failures(project, "past-fix") == {(fix, "test_halve")}

    project.edit("src/app/sums.py", "a + b", "a - b")
    run = project.run()
    assert run.ran == run.failed == {"test_add"}


def test_the_sources_stand_in_for_installed_code_but_excuse_none_of_it(project):
    fix = with_a_fix(project)
    install_a_copy(project)
    train_on_fixes(project)
    assert failures(project, "past-fix") == {(fix, "test_halve")}
    assert project.run().ran == {"test_add", "test_halve"}


@pytest.mark.slow
def test_ignored_commits_are_not_undone(project):
    fix = with_a_fix(project, "app")
    project.configure("predictive_train = 2h", f"predictive_ignore_commits = {fix[:10]}")
    said = train_on_fixes(project)
    assert "training for 120m" in said
    assert "learned from 0 past fixes" in said


def test_a_fix_is_undone_where_its_file_has_moved_to(project):
    namesakes = {"app/old/__init__.py": "", "app/old/sums.py": "def third(a):\n    return a / 3\n"}
    imports = {"tests/test_old.py": "import app.old.sums\ndef test_old(): pass\n"}
    fix = with_a_fix(project, package="app", more={**namesakes, **imports})
    (project.root / "src").mkdir()
    project.git("mv", "app", "src/app")
    project.commit("Move")
    install_with_path_file(project)

    train_on_fixes(project)

    assert failures(project, "past-fix") == {(fix, "test_halve")}


def test_a_fix_that_conflicts_is_undone_in_part(project):
    project.write({"src/app/__init__.py": "", "src/app/sums.py": SUMS.replace("/", "//")})
    project.commit("Begin")
    project.write({"src/app/sums.py": SUMS.replace("+", "-"), "tests/test_sums.py": TESTS})
    project.commit("Keep the fraction")
    fix = project.git("rev-parse", "HEAD")
    project.write({"src/app/sums.py": SUMS.replace("a + b", "sum([a, b])")})
    project.commit("Add")
    install_with_path_file(project)

    train_on_fixes(project)

    assert failures(project, "past-fix") == {(fix, "test_halve")}
    assert (fix, "test_add", False) in labels(project, "past-fix")


def test_a_file_of_tests_is_known_by_its_tests_whatever_its_name(project):
    project.write({"app/__init__.py": "", "app/sums.py": SUMS.replace("/", "//")})
    project.commit("Begin")
    project.write({"app/sums.py": SUMS, "check_sums.py": TESTS})
    project.commit("Keep the fraction")

    train_on_fixes(project, "-o", "python_files=check_*.py")

    assert failures(project, "past-fix") == {(project.git("rev-parse", "HEAD"), "test_halve")}


def test_a_mutant_that_kept_its_set_from_loading_is_not_drawn_again(project):
    size = "def size():\n    return 1\n\n\nassert size() == 1\n"
    test = "from app.size import size\ndef test_size(): assert size()\n"
    project.write({"app/__init__.py": "", "app/size.py": size, "test_size.py": test})

    with start(project) as training:
        said = training.stdout.read()

    assert said.count("it did not build") == 2
    assert said.count("app/size.py:2: next number") == 1
    assert said.count("app/size.py:2: no result") == 1


def test_tests_that_hang_or_crash_count_as_failing(project):
    project.write({"app/__init__.py": "", "app/loop.py": "def step():\n    return 0\n"})
    project.commit("Begin")
    tests = """
        import os
        from app.loop import step

        def test_hangs():
            while not step():
                pass

        def test_crashes():
            if not step():
                os.abort()

        def test_after():
            assert step() < 2
    """
    project.write({"app/loop.py": "def step():\n    return 1\n", "test_loop.py": tests})
    project.commit()
    train_on_fixes(project)
    found = {(test, failed) for _, test, failed in labels(project, "past-fix")}
    assert found == {("test_hangs", True), ("test_crashes", True), ("test_after", False)}


@pytest.mark.slow
def test_a_library_or_plugin_that_imports_the_project_is_not_kept_warm(project):
    (project.site_packages / "library.py").write_text("from app.sums import halve\n")
    through = "import library\n\ndef test_through():\n    assert library.halve(1) == 0.5\n"
    fix = with_a_fix(project, "app", {"tests/test_through.py": through})
    expected = {(fix, "test_halve"), (fix, "test_through")}
    for store, arguments in [("by_library", []), ("by_plugin", ["-p", "library"])]:
        project.store = project.root / store
        train_on_fixes(project, f"--predictive-store={store}", *arguments)
        assert failures(project, "past-fix") == expected


@pytest.mark.slow
def test_a_library_that_needs_the_conftest_first_is_not_kept_warm(project):
    (project.site_packages / "library.py").write_text("import os\nMODE = os.getenv('MODE')\n")
    conftest = "import os\nos.environ['MODE'] = 'test'\nimport library\nassert library.MODE\n"
    fix = with_a_fix(project, "app", {"conftest.py": conftest})
    train_on_fixes(project)
    assert failures(project, "past-fix") == {(fix, "test_halve")}


@pytest.mark.slow
def test_a_monorepo_with_xdist_and_coverage(project):
    project.plugins = ["xdist", "pytest_cov"]
    project.remove("pytest.ini")
    reads = "def test_reads():\n    assert open('../data.txt').read()\n"
    ini = "[pytest]\npythonpath = .\naddopts = -n 2 --cov=app --cov-fail-under=100\n"
    more = {"data.txt": "x", "tests/test_data.py": reads, "tests/pytest.ini": ini}
    fix = with_a_fix(project, "tests/app", more)
    project.store = project.root / "tests/.tiebreak"
    before = snapshot(project)
    said = train_on_fixes(project, cwd="tests")
    assert "left out" not in said
    assert failures(project, "past-fix") == {(fix, "test_halve")}
    assert before.items() - snapshot(project).items() == {
        (project.root / "tests", before[project.root / "tests"])
    }


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_training_keeps_its_labels_and_leaves_nothing(project, scratch, tmp_path, number):
    waiting = tmp_path / "waiting"
    # Once some mutants have been tried, a job waits while it loads.
    conftest = f"""
        import os, pathlib, time
        with open({str(tmp_path / "jobs")!r}, "a") as jobs:
            jobs.write("x")
            if jobs.tell() == 16:
                os.mkfifo({str(waiting)!r})
                pipe = open({str(waiting)!r}, "w")
                time.sleep({HANG_SECONDS})
    """
    project.write({"app/sums.py": SUMS, "test_sums.py": TESTS, "conftest.py": conftest})
    before = snapshot(project)
    with start(project) as training:
        wait_until(lambda: waiting.exists() or training.poll() is not None)
        with open(waiting) as pipe:
            training.send_signal(number)
            assert pipe.read() == ""  # The job has ended too.
        said = training.communicate()[0]

    wait_until(lambda: not os.listdir(scratch))
    assert snapshot(project) == before
    assert failures(project, "mutants")
    if number == signal.SIGINT:
        assert training.returncode == pytest.ExitCode.INTERRUPTED
        assert re.search(r"learned from \d+ mutants", said)


def test_what_keeps_a_training_from_starting_is_named(project):
    run = project.pytest("--predictive-train=soon")
    assert run.exit_code == pytest.ExitCode.USAGE_ERROR
    assert "'soon'" in run.said

    project.write({"conftest.py": "import missing_library"})
    run = project.pytest("--predictive-train")
    assert run.exit_code == 1
    assert "pytest does not run in a copy of the project" in run.said
    assert "No module named 'missing_library'" in run.output

    project.write({"conftest.py": "", "test_red.py": "def test_red():\n    assert False\n"})
    run = project.pytest("--predictive-train")
    assert run.exit_code == 1
    assert "no test passed on the unaltered code" in run.said


def test_backfill_runs_each_commit_against_the_tests_before_it(project, scratch):
    with_a_fix(project, "app")
    # Its own test would pass.
    project.edit("app/sums.py", "a + b", "a + b + 1")
    project.edit("tests/test_sums.py", "== 3", "== 4")
    project.commit("Add one more")
    breaking = project.git("rev-parse", "HEAD")
    project.write({"README.md": "Sums"})
    project.commit("Explain")
    project.write({"broken": ""})
    project.commit("Break the set-up")
    project.record()
    before = snapshot(project)
    arguments = ["HEAD~3..HEAD", "--setup", "test ! -e broken", "--pytest-args=-ptiebreak"]

    said = project.command("backfill", *arguments).stdout

    assert "the set-up command ended with exit code 1" in said
    assert (
        "learned from 1 commit, of which 1 made tests fail; skipped 1 that did not build, "
        "1 that gave no test anything new to run"
    ) in said
    assert labels(project, "backfill") == {
        (breaking, "test_add", True),
        (breaking, "test_halve", False),
    }
    assert snapshot(project) == before
    assert not list(scratch.iterdir())
    assert "1 that were run before" in project.command("backfill", *arguments).stdout
    assert "no-such" in project.command("backfill", "no-such..HEAD", exit_code=2).stderr
