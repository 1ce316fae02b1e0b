"""Which functions a test is credited with, and which holders share them."""

import pytest
from traces import trace

pytestmark = pytest.mark.matrix


def test_a_subscript_in_hot_code_is_seen(project):
    traces = trace(
        project,
        {
            "app.py": """
                class Table:
                    def __getitem__(self, key): return 1
                def attached(self, key): return 2
                Row = type("Row", (), {"__getitem__": attached})
                def make():
                    class Local:
                        def __getitem__(self, key): return 3
                    return Local()
                local = make()
            """,
            "test_app.py": """
                import app
                def read(container, times):
                    for _ in range(times): container[0]
                def test_table(): read(app.Table(), 5000)
                def test_table_again(): read(app.Table(), 1)
                def test_row(): read(app.Row(), 5000)
                def test_row_again(): read(app.Row(), 1)
                def test_local(): read(app.local, 5000)
                def test_local_again(): read(app.local, 1)
            """,
        },
    )
    for name, code in [
        ("table", "def __getitem__(self, key): return 1"),
        ("row", "def attached(self, key): return 2"),
        ("local", "def __getitem__(self, key): return 3"),
    ]:
        assert traces.having(f"CODE {code}") == {f"test_{name}", f"test_{name}_again"}


def test_each_test_gets_the_functions_that_it_ran(project):
    traces = trace(
        project,
        {
            "app.py": """
                def hot(): pass
                def threaded(): pass
                def numbers():
                    yield 1
                    yield 2
                async def later(): pass
                stream = numbers()
            """,
            "test_app.py": """
                import asyncio, threading, pytest, app
                def test_hot():
                    for _ in range(5000): app.hot()
                def test_hot_again(): app.hot()
                def test_thread():
                    thread = threading.Thread(target=app.threaded)
                    thread.start()
                    thread.join()
                def test_start(): next(app.stream)
                def test_resume(): next(app.stream)
                def test_throw():
                    with pytest.raises(KeyError): app.stream.throw(KeyError())
                def test_async(): asyncio.run(app.later())
                @pytest.mark.skip
                def test_skipped(): app.hot()
            """,
        },
    )
    assert traces.having("CODE def hot(): pass") == {"test_hot", "test_hot_again"}
    assert traces.having("CODE def threaded(): pass") == {"test_thread"}
    assert traces.having("CODE def numbers():") == {"test_start", "test_resume", "test_throw"}
    assert traces.having("CODE async def later(): pass") == {"test_async"}
    assert traces["test_skipped"] == {
        "CODE @pytest.mark.skip",
        "LOADED test_app.py",
        "SHARED collection test_app.py",
    }


def test_work_goes_to_the_innermost_holder(project):
    traces = trace(
        project,
        {
            "data.txt": "",
            "app.py": """
                from concurrent.futures import ThreadPoolExecutor
                from functools import cache, lru_cache
                def hot(): pass
                def pooled(): pass
                def after(): pass
                def first(): pass
                def second(): open("data.txt").close()
                A = first()
                class Settings:
                    B = second()
                @cache
                def inner():
                    hot()
                    raise KeyError
                @lru_cache
                def outer():
                    try: inner()
                    except KeyError: after()
                    with ThreadPoolExecutor() as pool: pool.submit(pooled).result()
            """,
            "test_app.py": """
                import app
                def test_holders():
                    for _ in range(5000): app.hot()
                    app.outer()
                    app.first()
            """,
        },
    )
    assert traces.shared["CODE @cache"] == {"CODE def hot(): pass"}
    assert traces.shared["CODE @lru_cache"] == {
        "CODE @cache",
        "CODE def after(): pass",
        "CODE def pooled(): pass",
    }
    assert traces.shared["CODE A = first()"] == {"CODE def first(): pass"}
    assert "FILE data.txt" in traces.shared["CODE B = second()"]
    assert traces.shared["CODE import app"] == {"LOADED app.py"}
    assert "LOADED app.py" in traces.shared
    assert {"LOADED app.py", "FILE data.txt"} <= traces.listings["test_app.py"]
    assert "CODE def pooled(): pass" in traces["test_holders"]


def test_shared_fixtures_hold_their_setup_and_teardown(project):
    traces = trace(
        project,
        {
            "conftest.py": """
                import pytest
                def build(): pass
                def drop(): pass
                def configure(): pass
                def pytest_configure(): configure()
                @pytest.fixture(scope="session")
                def database():
                    build()
                    yield
                    drop()
                @pytest.fixture
                def table(database): pass
                @pytest.fixture(scope="session")
                def server(request): request.getfixturevalue("database")
            """,
            "other/conftest.py": "",
            "other/test_other.py": "def test_other(): pass",
            "test_app.py": """
                import unittest
                def test_first(database): pass
                def test_indirect(table): pass
                def test_by_name(request): request.getfixturevalue("database")
                def test_indirect_by_name(request): request.getfixturevalue("table")
                def test_server(server): pass
                class Case(unittest.TestCase):
                    @classmethod
                    def setUpClass(cls): pass
                    def test_a(self): pass
                    def test_b(self): pass
            """,
        },
    )
    database = "SHARED fixture ::database"
    assert traces.having(database) == {
        *("test_first", "test_indirect", "test_by_name", "test_indirect_by_name", "test_server")
    }
    assert {"CODE def build(): pass", "CODE def drop(): pass"} <= traces.shared[database]
    assert database in traces.shared["SHARED fixture ::server"]
    (class_setup,) = (name for name, work in traces.shared.items() if "CODE @classmethod" in work)
    assert traces.having(class_setup) == {"Case::test_a", "Case::test_b"}
    assert traces.shared_setup_us["test_first"] > 0
    assert traces.shared_setup_us["test_indirect"] == 0
    assert traces.shared["RUNNER"] == {
        "CODE def pytest_configure(): configure()",
        "CODE def configure(): pass",
    }
    assert traces.having("LOADED other/conftest.py") == {"test_other"}
    assert traces.having("LOADED conftest.py") == set(traces.tests)


def test_outcomes(project):
    project.plugins = ["rerunfailures"]
    traces = trace(
        project,
        {
            "test_broken.py": "import nowhere",
            "test_app.py": """
                import pytest
                tries = []
                @pytest.fixture
                def leaky():
                    yield
                    raise OSError
                def test_passes(): pass
                def test_fails(): assert False
                def test_teardown_fails(leaky): pass
                def test_skips(): pytest.skip()
                @pytest.mark.xfail
                def test_xfails(): assert False
                @pytest.mark.flaky(reruns=1)
                def test_retried():
                    tries.append(1)
                    assert len(tries) == 2
                def test_interrupted(): raise KeyboardInterrupt
            """,
        },
        "--continue-on-collection-errors",
        exit_code=2,
    )
    assert traces.outcomes == {
        "test_passes": "passed",
        "test_fails": "failed",
        "test_teardown_fails": "failed",
        "test_skips": "skipped",
        "test_xfails": "skipped",
        "test_retried": "flaky",
    }
    assert traces.failed_files == {"test_broken.py"}


def test_deep_recursion_survives(project):
    traces = trace(
        project,
        {
            "test_app.py": """
                import sys, pytest
                def down(depth): return depth and down(depth - 1)
                def bottom(): pass
                def overflow():
                    try: overflow()
                    except RecursionError: bottom()
                def test_at_the_limit(): overflow()
                def test_deep():
                    sys.setrecursionlimit(1_000_000)
                    assert down(300_000) == 0
                def test_afterwards(): down(1)
            """
        },
    )
    assert "CODE def bottom(): pass" in traces["test_at_the_limit"]
    assert traces.having("UNSEEN") <= {"test_deep"}
    assert not traces.untraced


DISPLACE = """
    import ctypes, sys
    def displace():
        if sys.version_info >= (3, 12):
            sys.monitoring.set_events(5, 0)
            return
        ctypes.pythonapi.PyInterpreterState_Get.restype = ctypes.c_void_p
        interpreter = ctypes.c_void_p(ctypes.pythonapi.PyInterpreterState_Get())
        ctypes.pythonapi._PyInterpreterState_SetEvalFrameFunc(
            interpreter, ctypes.pythonapi._PyEval_EvalFrameDefault
        )
    def test_before(): pass
    def test_displaces(): displace()
    def test_after(): pass
"""


def test_a_lost_hook_gives_no_trace_rather_than_a_thin_one(project):
    traces = trace(project, {"test_app.py": DISPLACE})
    assert traces.untraced == {"test_displaces", "test_after"}
