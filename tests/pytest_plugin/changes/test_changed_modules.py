"""Modules that break, move or live in unusual places."""

import os
import shutil

import pytest
from edits import after

FILES = {
    "prices.py": "def price(): return 1\ndef spare(): return 2",
    "cart.py": "import prices\ndef total(): return prices.price()",
    "test_cart.py": "import cart\ndef test_total(): assert cart.total() == 1",
    "test_other.py": "def test_other(): pass",
}
BREAKS = {
    "deleted": lambda project: project.remove("prices.py"),
    "renamed": lambda project: (project.root / "prices.py").rename(project.root / "costs.py"),
    "syntax": lambda project: project.edit("prices.py", "return 2", "return 2 2"),
}


@pytest.mark.parametrize("kind", BREAKS)
def test_pytest_reports_a_broken_import_itself(project, kind):
    project.record(FILES)
    BREAKS[kind](project)
    for _ in range(2):
        run = project.run()
        assert run.exit_code == pytest.ExitCode.INTERRUPTED
        assert "ERROR collecting test_cart.py" in run.output
        assert run.collected == {"test_cart.py"}


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("name", "old", "new"), [("prices.py", "n 1", "n 3"), ("test_cart.py", "== 1", "== 3")]
)
def test_stale_bytecode_never_runs(project, name, old, new):
    project.record(FILES)
    before = (project.root / name).stat()
    for source, target, failed in [(old, new, {"test_total"}), (new, old, set())]:
        project.edit(name, source, target)
        os.utime(project.root / name, ns=(before.st_atime_ns, before.st_mtime_ns))
        run = project.run()
        assert (run.ran, run.failed) == ({"test_total"}, failed)


def test_bytecode_from_another_folder_is_traced_as_this_one(project):
    helper = "import cart\ndef helper(): return 1\nSTEPS = [helper]\n"
    project.write(FILES | {"test_cart.py": helper + "def test_total(): assert STEPS[0]()"})
    assert project.pytest().exit_code == 0
    project.root = project.root.rename(project.root.with_name("moved"))
    project.record()
    assert after(project, "test_cart.py", "return 1", "return 2") == {"test_total"}


CODE = "# coding: latin-1\ndef used(): return 'caf\xe9 1'\ndef spare(): return 2\n"
TESTS = """
    from shop.till import spare, used
    def test_used(): assert used()
    def test_spare(): assert spare()
"""


@pytest.mark.parametrize(
    ("search_path", "files"),
    [
        pytest.param("src", ["src/shop/__init__.py", "src/shop/till.py"], id="src"),
        pytest.param("one two", ["one/shop/other.py", "two/shop/till.py"], id="namespace"),
        pytest.param("../lib", ["../lib/shop/__init__.py", "../lib/shop/till.py"], id="sibling"),
    ],
)
def test_layouts(project, search_path, files):
    project.write({"pytest.ini": f"[pytest]\npythonpath = {search_path}"})
    project.record({files[0]: "", files[1]: CODE.encode("latin-1"), "tests/test_till.py": TESTS})
    assert after(project, files[1], " 1'", " 3'") == {"test_used"}


def test_an_installed_copy_counts_when_it_is_installed_again(project):
    def install():
        shutil.copytree(
            project.root / "src/shop", project.site_packages / "shop", dirs_exist_ok=True
        )

    record = project.site_packages / "shop-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: shop\nVersion: 1.0\n")
    (record / "RECORD").write_text("shop/__init__.py,sha256=a,0\nshop/till.py,sha256=b,1\n")
    (record / "direct_url.json").write_text(
        f'{{"url": "{project.root.as_uri()}", "dir_info": {{}}}}'
    )
    project.write({"src/shop/__init__.py": "", "src/shop/till.py": CODE.encode("latin-1")})
    install()
    project.record({"tests/test_till.py": TESTS})
    project.edit("src/shop/till.py", " 1'", " 3'")
    assert project.run().exit_code == 0
    install()
    assert project.run().ran == {"test_used"}


def test_a_run_that_cannot_trace_still_drops_stale_bytecode(project):
    occupy = """
        import sys
        def refuse(event, arguments):
            if event == "sys.addaudithook": raise RuntimeError
        sys.addaudithook(refuse)
    """
    project.write(FILES | {"../site-packages/occupy.py": occupy})
    assert "refuses audit hooks" in project.record(None, "-poccupy").said
    before = (project.root / "prices.py").stat()
    project.edit("prices.py", "n 1", "n 3")
    os.utime(project.root / "prices.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.run("-poccupy").failed == {"test_total"}


SCRIPT = "import app\nclass Timing:\n    size = 1\napp.SIZES['script'] = 1\n"
SIZED = {
    "app.py": "SIZES = {}\nclass Box:\n    size = 1\ndef size_of(thing): return thing.size\n",
    "tools/script.py": SCRIPT,
    "test_app.py": """
        import app
        def test_size(): assert app.size_of(app.Box())
        def test_table(): assert len(app.SIZES) < 5
    """,
}


def test_a_script_that_no_test_can_load_answers_to_no_name_and_writes_nothing(project):
    project.record(SIZED)
    project.write({"tools/script.py": SCRIPT.replace("1", "2")})
    assert project.run("--predictive-mode=affected").ran == set()


def test_a_script_that_some_test_may_import_does_both(project):
    lazy = "def test_lazily():\n    if False:\n        import tools.script\n"
    project.record(SIZED | {"test_script.py": lazy})
    project.write({"tools/script.py": SCRIPT.replace("1", "2")})
    assert project.run().ran >= {"test_size", "test_table"}
