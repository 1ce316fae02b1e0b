"""Which files are loaded, and selection inside pytest's own filters."""

import pytest
from shop import ALL, SHOP, break_net, touch_count, touch_net


@pytest.mark.parametrize("arguments", [[], ["tests/test_prices.py", "tests/test_stock.py"]])
@pytest.mark.matrix
def test_a_file_with_nothing_to_select_is_not_loaded(shop, arguments):
    touch_net(shop)
    run = shop.run(*arguments)
    assert (run.ran, run.collected) == ({"test_net"}, {"tests/test_prices.py"})
    assert "1 of 3 tests" in run.said


def test_a_new_test_in_a_settled_file_runs(shop):
    shop.edit("tests/test_stock.py", "def test_count", "def test_new(): pass\ndef test_count")
    assert shop.run().ran == {"test_new"}


def test_a_new_test_loads_the_files_that_may_inherit_it_and_no_others(project):
    base = "import app\nclass Checks:\n    def test_old(self): app.old()\n"
    project.record(
        {
            "app.py": "def old(): pass\n",
            "checks.py": base,
            "test_heir.py": "from checks import Checks\nclass TestHeir(Checks): pass",
            "test_star.py": "from test_heir import *",
            "test_other.py": "import app\ndef test_other(): app.old()",
        }
    )
    project.edit("app.py", "def old", "def new(): pass\ndef old")
    project.write({"checks.py": base + "    def test_new(self): app.new()\n"})
    run = project.run()
    assert run.collected == {"test_heir.py", "test_star.py"}
    assert sorted(run.ids) == [f"test_{name}.py::TestHeir::test_new" for name in ("heir", "star")]


@pytest.mark.matrix
def test_a_filter_that_matches_nothing_exits_5_every_time(shop):
    assert [shop.run("-k", "tpyo").exit_code for _ in range(2)] == [5, 5]
    assert [shop.run("-k", "net").exit_code for _ in range(2)] == [0, 0]


def test_a_folder_without_tests_exits_5(shop):
    (shop.root / "empty").mkdir()
    assert shop.run("empty").exit_code == 5


@pytest.mark.matrix
def test_a_marker_filter_in_addopts(project):
    project.configure('addopts = -m "not slow"', "markers = slow")
    slow = "import pytest, prices\n@pytest.mark.slow\ndef test_slow(): prices.net(1)"
    assert project.record(SHOP | {"test_slow.py": slow}).ran == ALL
    assert project.run().collected == set()
    touch_net(project)
    assert project.run().ran == {"test_net"}
    assert project.run("-m", "slow").ran == {"test_slow"}


def test_a_deselected_test_stays_owed(shop):
    touch_net(shop)
    assert shop.run("--deselect=tests/test_prices.py::test_net").ran == set()
    assert shop.run().ran == {"test_net"}


def test_a_test_asked_for_by_id_runs_but_a_file_is_selected_from(shop):
    assert shop.run("test_prices.py::test_gross", cwd="tests").ran == {"test_gross"}
    run = shop.run("tests/test_prices.py")
    assert (run.exit_code, run.ran) == (0, set())


@pytest.mark.parametrize("flag", ["--lf", "--sw"])
def test_rerunning_failures_leaves_the_others_owed(shop, flag):
    break_net(shop)
    assert shop.run(flag).failed == {"test_net"}
    shop.edit("prices.py", "amount + 1", "amount + 100")
    assert shop.run(flag).ran == {"test_net"}
    assert shop.run().failed == {"test_net", "test_gross"}


def test_a_plugin_that_splits_the_suite_always_sees_all_of_it(project):
    halves = """
        def pytest_addoption(parser):
            parser.addoption("--half", type=int)

        def pytest_collection_modifyitems(config, items):
            items[:] = [items[:2], items[2:]][config.option.half]
        """
    project.record(SHOP | {"conftest.py": halves}, "--half=1")
    touch_count(project)
    assert project.run("--half=1").ran == {"test_count"}


def test_a_file_that_cannot_be_collected_is_reported_every_time(shop):
    shop.write({"tests/test_broken.py": "import missing_module"})
    for _ in range(2):
        run = shop.run()
        assert run.exit_code == pytest.ExitCode.INTERRUPTED
        assert "missing_module" in run.output


def test_two_modules_of_one_name_are_refused_as_without_us(shop):
    shop.write({"tests/unit/test_stock.py": "def test_other(): pass"})
    assert "import file mismatch" in shop.run().output


def test_a_file_that_changes_the_process_on_import_is_loaded_for_the_others(project):
    first = "import os\nos.environ['REGION'] = 'north'\ndef test_first(): pass"
    second = "import os\ndef test_second(): assert os.getenv('REGION')"
    project.record({"test_a.py": first, "test_b.py": second})
    project.edit("test_b.py", "os.getenv('REGION')", "os.getenv('REGION') == 'north'")
    assert project.run().outcomes == {"test_second": "passed"}


@pytest.mark.matrix
def test_a_file_that_imports_only_after_another_is_given_that_chance(project):
    second = "import helper\ndef test_second(): assert helper"
    project.record(
        {"a/helper.py": "", "a/test_a.py": "def test_first(): pass", "b/test_b.py": second}
    )
    project.edit("b/test_b.py", "assert helper", "assert helper is not None")
    assert project.run().outcomes == {"test_second": "passed"}


@pytest.mark.matrix
def test_files_of_other_kinds_are_selected_too(project):
    conftest = """
        import pytest

        class Check(pytest.Item):
            def runtest(self):
                assert self.path.read_text() == "ok"

        class Checks(pytest.File):
            def collect(self):
                yield Check.from_parent(self, name=self.path.stem)

        def pytest_collect_file(file_path, parent):
            if file_path.suffix == ".check":
                return Checks.from_parent(parent, path=file_path)
        """
    project.record({"conftest.py": conftest, "one.check": "ok", "two.check": "ok"})
    assert project.run().ran == set()
    project.write({"two.check": "wrong"})
    assert project.run().outcomes == {"two": "failed"}


def test_warnings_as_errors_and_unittest_classes(project):
    project.configure("filterwarnings = error")
    case = """
        import unittest, prices

        class Case(unittest.TestCase):
            def test_net(self):
                self.assertEqual(prices.net(3), 2)

            def test_other(self):
                pass
        """
    project.record({"prices.py": SHOP["prices.py"], "test_case.py": case})
    break_net(project)
    assert project.run().outcomes == {"Case::test_net": "failed"}
