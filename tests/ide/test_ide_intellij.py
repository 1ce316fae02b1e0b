"""The requests that IntelliJ makes: one for the whole run."""

import zipfile

import pytest
from mavenkit import JUNIT4

TEST = "@org.junit.jupiter.api.Test"
BOTH = ("AddTest", "TwiceTest")
NO_ATTACH = ["-XX:+DisableAttachMechanism"]


@pytest.mark.matrix
def test_a_package_run_selects_by_method_and_a_click_always_runs(workspace):
    workspace.compile().intellij().expect(*BOTH)
    workspace.intellij("folder", workspace.folders[0], options=["-Didea.launcher.port=7"]).expect()
    workspace.intellij("class", "app.AddTest").expect("AddTest")

    workspace.edit("Sums", "2 * a", "3 * a")
    assert "running 1 of 2" in workspace.compile().intellij().expect("TwiceTest", passes=False).said
    ordered = workspace.intellij(options=["-Dtiebreak.mode=order"]).expect(*BOTH, passes=False)
    assert ordered.started == ["app.more.TwiceTest", "app.AddTest"]


def test_a_pass_of_part_of_a_class_settles_nothing(workspace):
    nested = f"@org.junit.jupiter.api.Nested class Inner {{ {TEST} void other() {{}} }}"
    tagged = f'{TEST} @org.junit.jupiter.api.Tag("quick") void quick() {{}}'
    workspace.test("AddTest", members=nested + tagged)
    workspace.compile()
    for request, ran in [
        (("method", "app.AddTest#runs"), ["AddTest"]),
        (("class", "app.AddTest", "only", "runs()"), ["AddTest"]),
        (("id", "[engine:junit-jupiter]/[class:app.AddTest]/[method:runs()]"), ["AddTest"]),
        (("class", "app.AddTest$Inner"), []),
        (("package", "app", "tag", "quick"), []),
        (("package", "app", "pattern", ".*Inner"), []),
    ]:
        workspace.intellij(*request, options=NO_ATTACH).expect(*ran)
    workspace.intellij("class", "app.more.TwiceTest", options=NO_ATTACH).expect("TwiceTest")
    workspace.intellij(options=NO_ATTACH).expect("AddTest")


def test_new_tests_run_wherever_they_are_declared_and_pins_hold(workspace):
    workspace.test_source("Base", "public abstract class Base { /* tests */ }")
    workspace.edit("AddTest", "class AddTest", "class AddTest extends Base")
    workspace.test("OuterTest", members="/* tests */")
    workspace.test("OldTest", framework=JUNIT4)
    workspace.test("PinnedTest", annotations='@org.junit.jupiter.api.Tag("always-run")')
    workspace.compile().intellij().expect(*BOTH, "OuterTest", "OldTest", "PinnedTest")

    workspace.edit("Base", "/* tests */", f"{TEST} void inherited() {{}}")
    nested = f"@org.junit.jupiter.api.Nested class Inner {{ {TEST} void added() {{}} }}"
    workspace.edit("OuterTest", "/* tests */", nested)
    workspace.test("NewTest", framework=JUNIT4)
    workspace.compile().intellij().expect("AddTest", "OuterTest", "NewTest", "PinnedTest")


def test_without_the_agent_the_class_graph_decides_and_the_run_says_how_to_get_it(workspace):
    first = workspace.compile().intellij(options=NO_ATTACH).expect(*BOTH)
    option = f"-javaagent:{workspace.toolbox.agent}"
    assert option in first.said

    workspace.edit("Sums", "a + b", "b + a")
    assert (
        option not in workspace.compile().intellij(options=[*NO_ATTACH, option]).expect(*BOTH).said
    )
    workspace.edit("Sums", "2 * a", "a * 2")
    workspace.compile().intellij(options=[*NO_ATTACH, option]).expect("TwiceTest")


def test_a_class_path_that_is_shortened_to_a_manifest_is_followed(workspace, tmp_path):
    workspace.compile().intellij().expect(*BOTH)
    addresses = [folder.as_uri() + "/" for folder in workspace.folders]
    addresses += [jar.as_uri() for jar in workspace.toolbox.jars]
    with zipfile.ZipFile(tmp_path / "classpath.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Class-Path: " + "\n  ".join(addresses) + "\n")
    workspace.edit("Sums", "a + b", "b + a")
    workspace.compile().intellij(entries=[tmp_path / "classpath.jar"]).expect("AddTest")


def test_other_properties_are_another_context(workspace):
    workspace.compile().intellij(options=["-Ddatabase=one"]).expect(*BOTH)
    workspace.intellij(options=["-Ddatabase=other"]).expect(*BOTH)


def test_it_is_inert_when_off_and_in_the_launchers_dry_run(workspace):
    workspace.compile()
    assert not workspace.intellij(options=["-Dtiebreak.enabled=false"]).expect(*BOTH).said
    assert not workspace.intellij(env={"TIEBREAK_DISABLE": "1"}).expect(*BOTH).said
    workspace.intellij(options=["-Djunit.platform.execution.dryRun.enabled=true"]).expect()
    assert not (workspace.root / ".tiebreak").exists()


def test_an_empty_variable_counts_as_not_given(workspace):
    workspace.settings("tiebreak.enabled=true\ntiebreak.disable=true\n")
    assert not workspace.compile().intellij(env={"TIEBREAK_DISABLE": ""}).expect(*BOTH).said


def test_a_launcher_that_a_test_starts_is_left_alone(workspace):
    launch = """org.junit.platform.launcher.core.LauncherFactory.create().execute(
        org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder.request().selectors(
        org.junit.platform.engine.discovery.DiscoverySelectors.selectPackage("app.more")).build());"""
    workspace.test("AddTest", f'System.setProperty("inside", ""); {launch}')
    workspace.test("app.more.TwiceTest", 'assert System.clearProperty("inside") != null;')
    request = ("class", "app.AddTest", "class", "app.more.TwiceTest")
    first = workspace.compile().intellij(*request, options=["-Dtiebreak.order=keep"])
    assert first.expect(*BOTH, passes=False).output.count("STARTED app.more.TwiceTest") == 2
    workspace.intellij(*request).expect("TwiceTest", passes=False)


def test_a_wrong_setting_stops_the_run_and_a_fault_costs_one_warning(workspace, tmp_path):
    wrong = workspace.compile().intellij(options=["-Dtiebreak.mode=some"]).expect(passes=False)
    assert "affected" in wrong.said

    (tmp_path / "file").write_text("no folder")
    broken = [f"-Dtiebreak.store={tmp_path / 'file'}"]
    lenient = workspace.intellij(options=broken, env={"TIEBREAK_STRICT": "0"}).expect(*BOTH)
    assert len(lenient.said.splitlines()) == 1
    workspace.intellij(options=broken).expect(passes=False)
