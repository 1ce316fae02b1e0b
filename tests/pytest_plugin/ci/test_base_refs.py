"""Selecting against a base ref, in the checkouts that CI systems make."""

import json
import shutil

import pytest
from scenario import Project
from shop import ALL, SHOP, break_net, touch_count

PRICES = {"test_net", "test_gross"}


@pytest.fixture
def branch(project):
    """A project without a store, on a branch that has just left main."""
    project.write(SHOP | {"README.md": "A shop.", "rates.csv": "1"})
    project.commit()
    project.git("switch", "-q", "-c", "work")
    return project


def against(project, ref="main", *arguments):
    return project.run(f"--predictive-base={ref}", "--predictive-read-only", *arguments)


def clone(project, *options):
    project.git("clone", "-q", *options, project.root.as_uri(), "../clone")
    return Project(project.root.with_name("clone"))


@pytest.mark.matrix
def test_an_empty_store_runs_what_reaches_the_change_and_stores_no_assumption(branch):
    break_net(branch)
    branch.write({"README.md": "A better shop.", "docs/guide.rst": "Buy."})
    branch.commit()
    run = branch.run("--predictive-base=main")
    assert (run.ran, run.failed) == (PRICES, {"test_net"})
    assert f"taken to have passed at {branch.git('rev-parse', 'main')[:10]}" in run.said
    assert branch.run().ran == {"test_net", "test_count"}


def test_a_store_from_main_selects_by_function(branch):
    branch.record()
    break_net(branch)
    branch.commit()
    assert against(branch).ran == {"test_net"}


def test_uncommitted_edits_and_new_tests_count(branch):
    touch_count(branch)
    branch.write({"tests/test_new.py": "def test_new(): pass"})
    assert against(branch).ran == {"test_count", "test_new"}


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_counts(branch, mark):
    branch.git("update-index", mark, *branch.git("ls-files").split())
    break_net(branch)
    run = against(branch)
    assert (run.ran, run.failed) == (PRICES, {"test_net"})


def test_only_the_branchs_own_changes_count(branch):
    touch_count(branch)
    branch.commit()
    branch.git("switch", "-q", "main")
    branch.write({"rates.csv": "2"})
    branch.commit()
    branch.git("switch", "-q", "--detach", "work")
    assert against(branch).ran == {"test_count"}


@pytest.mark.slow
def test_what_was_merged_in_from_main_does_not_count(branch):
    touch_count(branch)
    branch.commit()
    branch.git("switch", "-q", "main")
    branch.write({"rates.csv": "2"})
    branch.commit()
    branch.git("switch", "-q", "work")
    branch.git("merge", "-q", "--no-edit", "main")
    assert against(branch).ran == {"test_count"}


@pytest.mark.parametrize("name", ["rates.csv", "tests/expected.md", ".hidden/tool.py"])
def test_a_file_that_is_neither_source_nor_documentation_affects_all(branch, name):
    branch.write({name: "2"})
    run = against(branch)
    assert run.ran == ALL
    assert f"{name} changed since the base" in run.said


def test_comments_ignored_files_and_our_own_output_run_nothing(branch):
    branch.edit("stock.py", "len(shelf)", "len(shelf)  # all of it")
    branch.write({"rates.csv": "2"})
    branch.commit()
    branch.write({"old.json": '{"format": "tiebreak-plan"}', "page.md": "Earlier"})
    run = against(branch, "main", "--predictive-ignore=*.csv", "--predictive-summary=page.md")
    assert (run.exit_code, run.ran) == (0, set())


def test_a_docstring_or_a_deleted_module_runs_its_importers(branch):
    branch.edit("stock.py", "    return", '    """Counts."""\n    return')
    branch.write({"tests/test_lazy.py": "def test_lazy():\n    import extra", "extra.py": "A = 1"})
    branch.git("add", "extra.py", "tests")
    branch.git("commit", "-q", "-m", "Add a module")
    branch.remove("extra.py")
    run = against(branch, "HEAD")
    assert (run.ran, run.failed) == ({"test_count", "test_lazy"}, {"test_lazy"})


def test_a_test_that_git_ignores_was_not_at_the_base(branch):
    branch.write(
        {".git/info/exclude": "test_made.py", "tests/test_made.py": "def test_made(): ..."}
    )
    touch_count(branch)
    assert against(branch).ran == {"test_count", "test_made"}


def test_head_as_its_own_base_is_never_a_silent_green(branch):
    run = against(branch, "HEAD")
    assert run.ran == ALL
    assert "nothing shows that HEAD passes" in run.said


def test_an_unknown_base_or_an_unrelated_one_runs_all_and_gives_the_fix(branch):
    run = against(branch, "trunk")
    assert run.ran == ALL
    assert "git fetch origin" in run.said
    branch.git("checkout", "-q", "--orphan", "unrelated")
    branch.commit("Start again")
    run = against(branch)
    assert run.ran == ALL
    assert "shares no commit" in run.said


def test_without_a_repository_or_with_an_unreadable_one_all_run(project):
    project.write(SHOP)
    assert "not in a git repository" in against(project).said
    project.commit()
    project.git("config", "core.repositoryformatversion", "1")
    project.git("config", "extensions.fromTheFuture", "true")
    run = against(project)
    assert run.ran == ALL
    assert len([line for line in run.messages if "fromthefuture" in line.lower()]) == 1


def test_a_shallow_clone_needs_only_enough_depth_to_meet_the_base(branch):
    for text in ("One.", "Two."):
        branch.write({"README.md": text})
        branch.commit()
    touch_count(branch)
    branch.git("commit", "-q", "-a", "--amend", "--no-edit")
    job = clone(branch, "--depth=1")
    job.git("fetch", "-q", "--depth=1", "origin", "main:refs/remotes/origin/main")
    run = against(job)
    assert run.ran == ALL
    assert "git fetch --deepen" in run.said
    job.git("fetch", "-q", "--deepen=1", "origin", "work")
    assert against(job).ran == {"test_count"}


def as_worktree(branch):
    branch.git("worktree", "add", "-q", "--detach", "../linked")
    return Project(branch.root.with_name("linked"))


def with_split_index(branch):
    branch.git("update-index", "--split-index")
    return branch


def without_old_blobs(branch):
    branch.git("config", "uploadpack.allowFilter", "true")
    return clone(branch, "--filter=blob:none")


def as_sparse_checkout(branch):
    branch.git("sparse-checkout", "set", "--no-cone", "/*", "!/rates.csv")
    assert not (branch.root / "rates.csv").exists()
    return branch


def with_crlf(branch):
    job = clone(branch, "--config=core.autocrlf=true")
    assert b"\r\n" in (job.root / "prices.py").read_bytes()
    return job


@pytest.mark.slow
@pytest.mark.parametrize(
    "arrange", [as_worktree, with_split_index, without_old_blobs, as_sparse_checkout, with_crlf]
)
def test_every_kind_of_checkout_selects(branch, arrange):
    touch_count(branch)
    branch.commit()
    assert against(arrange(branch)).ran == {"test_count"}


@pytest.mark.slow
def test_a_project_below_the_top_and_an_installed_copy(tmp_path):
    top = Project(tmp_path / "top")
    inner = Project(top.root / "shop")
    inner.site_packages = top.site_packages
    shutil.rmtree(top.root / "site-packages")
    inner.write({name: text for name, text in SHOP.items() if name != "stock.py"})
    inner.write({"src/stock.py": SHOP["stock.py"]})
    top.commit()
    top.write({".git/info/exclude": "*.log"})
    inner.edit("src/stock.py", "len(shelf)", "0")
    shutil.copy(inner.root / "src/stock.py", top.site_packages)
    about = top.site_packages / "stock-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: stock\nVersion: 1\n")
    (about / "RECORD").write_text("stock.py,,\n")
    assert against(inner, "HEAD").outcomes == {"test_count": "failed"}


@pytest.mark.slow
def test_a_submodule_that_moves_affects_all(branch):
    library = Project(branch.root.with_name("library"))
    library.commit()
    branch.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.root, "vendor")
    branch.commit()
    touch_count(branch)
    assert against(branch, "HEAD").ran == {"test_count"}
    vendor = Project(branch.root / "vendor")
    vendor.git("commit", "-q", "--allow-empty", "-m", "Move on")
    shutil.rmtree(vendor.site_packages)
    assert against(branch, "HEAD").ran == ALL


@pytest.mark.slow
def test_a_plan_that_rests_on_a_base_holds_for_its_commit_only(branch):
    touch_count(branch)
    branch.commit()
    against(branch, "main", "--predictive-dry-run", "--predictive-plan=plan.json")
    plan = json.loads((branch.root / "plan.json").read_text())
    assert plan["base"] == branch.git("rev-parse", "main")
    assert branch.run("--predictive-replay=plan.json").ran == {"test_count"}
    branch.write({"rates.csv": "2"})
    branch.git("commit", "-q", "-a", "-m", "Change a rate")
    assert (
        f"made for the commit {plan['commit']}"
        in branch.run("--predictive-replay=plan.json").output
    )
