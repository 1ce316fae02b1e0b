"""Eclipse's own runner, with the arguments of Eclipse and of VS Code, on classes from ecj."""

import shutil

import pytest
from idekit import DEPENDENCY, Toolbox, Workspace
from mavenkit import JUNIT4, JUPITER, Project, plugin

BOTH = ("AddTest", "TwiceTest")
CLASSES = ("app.AddTest", "app.more.TwiceTest")


def test_a_project_run_is_planned_once_across_its_packages(workspace):
    workspace.test("app.unlisted.OtherTest")
    workspace.compile(ecj=True).eclipse_packages("app", "app.more").expect(*BOTH)
    workspace.eclipse_packages("app", "app.more").expect()
    workspace.eclipse("-classNames", "app.AddTest").expect("AddTest")
    workspace.eclipse("-test", "app.more.TwiceTest:runs").expect("TwiceTest")

    workspace.edit("Sums", "2 * a", "3 * a")
    run = workspace.compile(ecj=True).eclipse_packages("app", "app.more")
    assert run.expect("TwiceTest", passes=False).said.count("running 1 of 2") == 1


def test_vs_code_lists_classes_which_are_selected_and_ordered_as_one_run(workspace):
    workspace.test("OldTest", framework=JUNIT4)
    workspace.compile(ecj=True).vscode(*CLASSES, "app.OldTest").expect(*BOTH, "OldTest")
    workspace.vscode(*CLASSES, "app.OldTest").expect()
    workspace.vscode("app.AddTest").expect("AddTest")

    workspace.edit("Sums", "2 * a", "3 * a")
    workspace.environment["TIEBREAK_MODE"] = "order"
    run = workspace.compile(ecj=True).vscode(*CLASSES).expect(*BOTH, passes=False)
    assert run.started == ["app.more.TwiceTest", "app.AddTest"]
    assert run.output.count("STARTED") == 2


def test_maven_and_the_ide_share_a_store_and_keep_their_own_entries(tmp_path, toolbox):
    parent = Project(tmp_path / "outer/parent").pom([JUPITER, DEPENDENCY], modules=["child"])
    workspace = Workspace(parent.root / "child", toolbox).with_sample()
    parent.module("child")
    # Maven takes a document type, and HTML's entities without one that declares them.
    parent.edit("pom.xml", "<project>", "<!DOCTYPE xml><project><name>Troms&oslash;</name>")
    # Neither a broken pom nor a plugin's setting makes the project a module of something larger.
    Project(tmp_path / "outer").pom(modules=["parent"]).edit("pom.xml", "</project>", "")
    setting = plugin("sample:bundler:1", "<modules><module>outer/parent</module></modules>")
    Project(tmp_path).pom(plugins=setting)
    workspace.edit("Sums", "return a + b;", "Runnable r = () -> {}; r.run(); return a + b;")
    assert parent.select().expect(*BOTH).said.count("running") == 1

    workspace.compile(ecj=True).vscode(*CLASSES).expect(*BOTH)
    assert list(tmp_path.rglob(".tiebreak")) == [parent.root / ".tiebreak"]
    shutil.rmtree(workspace.root / "target")
    parent.select().expect()
    workspace.compile(ecj=True).vscode(*CLASSES).expect()


def test_plain_surefire_runs_everything(workspace):
    assert not workspace.mvn("test").expect(*BOTH).said
    assert not (workspace.root / ".tiebreak").exists()


@pytest.mark.slow
@pytest.mark.parametrize(("jupiter", "platform"), [("5.9.3", "1.9.3"), ("6.0.1", "6.0.1")])
def test_the_oldest_and_the_newest_junit(tmp_path, jupiter, platform):
    junit = [
        f"org.junit.jupiter:junit-jupiter:{jupiter}",
        f"org.junit.platform:junit-platform-launcher:{platform}",
    ]
    workspace = Workspace(tmp_path / "project", Toolbox(tmp_path / "tools", junit)).with_sample()
    workspace.compile().vscode(*CLASSES).expect(*BOTH)
    workspace.edit("Sums", "2 * a", "3 * a")
    workspace.compile().intellij().expect("TwiceTest", passes=False)
