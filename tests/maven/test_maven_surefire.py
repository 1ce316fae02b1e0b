"""Whatever the user told Surefire still holds."""

import xml.etree.ElementTree as ElementTree

import pytest
from mavenkit import JUNIT4, JUPITER, TESTNG, dependency, jacoco

ALL = ("PriceTest", "TaxTest", "LabelTest")
MOCKITO = "org.mockito:mockito-core:5.20.0"
IGNORE_FAILURES = "-Dmaven.test.failure.ignore"


def tag(name):
    return f'@org.junit.jupiter.api.Tag("{name}")'


def test_excludes_groups_and_a_fixed_arg_line_hold_and_pins_always_run(shop):
    shop.pom(
        surefire="""<excludes><exclude>**/Excluded*</exclude></excludes>
        <excludesFile>excludes.txt</excludesFile>
        <excludedGroups>heavy</excludedGroups>
        <argLine>-Dflavour="green tea"</argLine>"""
    )
    shop.write("excludes.txt", "**/Listed*\n")
    shop.test("ExcludedTest", "assert Till.tax() < 0;")
    shop.test("ListedTest", "assert Till.tax() < 0;")
    shop.test("HeavyTest", "assert Till.tax() < 0;", annotations=tag("heavy"))
    shop.test("FlavourTest", 'assert System.getProperty("flavour").length() > Till.tax();')
    shop.environment["LC_ALL"] = "C.UTF-8"
    shop.test_source("Fumée", f"{tag('always-run')} public abstract class Fumée {{}}")
    shop.test("SmokeTest")
    shop.edit("SmokeTest", "class SmokeTest", "class SmokeTest extends Fumée")
    shop.select().expect(*ALL, "FlavourTest", "SmokeTest")
    shop.edit("Till", "return 2;", "return 3;")
    shop.select().expect("TaxTest", "FlavourTest", "SmokeTest")


@pytest.mark.slow
@pytest.mark.parametrize("framework", [JUNIT4, TESTNG])
def test_a_category_or_a_group_pins(project, framework):
    project.framework = framework
    project.pom([framework])
    project.test("OtherTest")
    project.test_source("AlwaysRun", "public interface AlwaysRun {}")
    marks = {
        JUNIT4: "@org.junit.experimental.categories.Category(AlwaysRun.class)",
        TESTNG: '@org.testng.annotations.Test(groups = "always-run")',
    }
    project.test("SmokeTest", annotations=marks[framework])
    project.select().expect("OtherTest", "SmokeTest")
    project.select().expect("SmokeTest")


def test_named_tests_run_and_skipped_tests_do_not(recorded):
    recorded.select("-Dtest=LabelTest").expect("LabelTest")
    recorded.edit("Till", "return 2;", "return 1;")
    before = recorded.store_digest()
    assert not recorded.select("-DskipTests").expect().said
    assert recorded.store_digest() == before


@pytest.mark.slow
def test_a_name_that_matches_nothing_still_fails_the_build(recorded):
    assert "No tests matching" in recorded.select("-Dtest=Typo").expect(passes=False).output


def coverage(project):
    report = ElementTree.parse(project.root / "target/site/jacoco/jacoco.xml")
    return [counter.attrib for counter in report.iter("counter")]


@pytest.mark.slow
def test_coverage_is_identical_beside_jacoco_and_mockito(shop):
    surefire = "<argLine>@{argLine} -Dcalm=true</argLine>"
    shop.pom([JUPITER, MOCKITO], surefire, plugins=jacoco("<append>false</append>"))
    shop.test("MockTest", "assert org.mockito.Mockito.mock(Label.class) != null;")
    shop.mvn("test", "jacoco:report").expect(*ALL, "MockTest")
    plain = coverage(shop)
    shop.mvn("clean", "tiebreak:prepare", "test", "jacoco:report").expect(*ALL, "MockTest")
    assert coverage(shop) == plain
    shop.edit("Till", "return 2;", "return 3;")
    assert "coverage is partial" in shop.select().expect("TaxTest").said


def test_a_coverage_gate_runs_everything_only_in_a_build_that_reaches_it(recorded):
    rules = """<rules><rule><limits><limit>
        <counter>CLASS</counter><minimum>1.0</minimum>
    </limit></limits></rule></rules>"""
    recorded.pom(plugins=jacoco(rules, ["prepare-agent", "check"]))
    recorded.select().expect()
    assert "jacoco:check" in recorded.mvn("tiebreak:prepare", "verify").expect(*ALL).said


def test_without_a_fork_the_class_graph_decides_and_the_run_says_so(shop):
    shop.pom(surefire="<forkCount>0</forkCount>")
    assert "forkCount=0" in shop.select().expect(*ALL).said
    shop.edit("Till", "return 2;", "return 1;")
    build = shop.select("-Dtiebreak.plan=plan.json").expect("PriceTest", "TaxTest", passes=False)
    assert build.started == shop.planned("plan.json")
    shop.select().expect("TaxTest", passes=False)


PARALLEL = """<properties><configurationParameters>
    junit.jupiter.execution.parallel.enabled=true
    junit.jupiter.execution.parallel.mode.classes.default=concurrent
</configurationParameters></properties>"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "forks", ["<forkCount>2</forkCount>", "<reuseForks>false</reuseForks>", PARALLEL]
)
def test_forks_and_threads_lose_no_user_of_a_change(shop, forks):
    shop.pom(surefire=forks)
    shop.test_source("TestHelpers", "public class TestHelpers {}")
    shop.select().expect(*ALL)
    shop.select("-Dtiebreak.plan=plan.json").expect()
    assert shop.planned("plan.json") == []
    shop.edit("Till", "return 2;", "return 1;")
    build = shop.select()
    assert build.status == 1
    # Classes that overlap in one JVM cannot be told apart.
    assert {"TaxTest"} <= build.ran <= (set(ALL) if forks == PARALLEL else {"TaxTest"})


@pytest.mark.slow
def test_an_order_of_the_users_own_is_kept(recorded):
    recorded.edit("Till", "return 2;", "return 3;")
    recorded.edit("Label", '"tea"', '"teapot"')
    build = recorded.select("-Dsurefire.runOrder=reversealphabetical")
    assert build.started == ["app.TaxTest", "app.LabelTest"]
    assert "order" not in build.said


@pytest.mark.slow
def test_a_testng_suite_file_runs_whole_and_says_so(project):
    project.framework = TESTNG
    project.pom([TESTNG], "<suiteXmlFiles><file>suite.xml</file></suiteXmlFiles>")
    classes = '<classes><class name="app.Check"/></classes>'
    project.write("suite.xml", f'<suite name="all"><test name="one">{classes}</test></suite>')
    project.test("Check")
    for _ in range(2):
        assert "suiteXmlFiles" in project.select().expect("Check").said


@pytest.mark.slow
def test_a_junit_suite_runs_whole_when_its_child_is_affected(project):
    project.framework = JUNIT4
    project.pom([JUNIT4])
    project.main("Till", "public class Till { public static int tax() { return 2; } }")
    project.test("Child", "assert Till.tax() == 2;")
    project.test("OtherTest")
    project.test_source(
        "AllTests",
        """@org.junit.runner.RunWith(org.junit.runners.Suite.class)
        @org.junit.runners.Suite.SuiteClasses(Child.class) public class AllTests {}""",
    )
    project.select().expect("AllTests", "Child", "OtherTest")
    project.edit("Till", "return 2;", "return 3;")
    for _ in range(2):
        project.select().expect("AllTests", "Child", passes=False)


@pytest.mark.slow
def test_tests_from_a_scanned_dependency_are_selected(project):
    project.pom(modules=["kit", "app"])
    kit = project.module("kit", dependencies=dependency(JUPITER, "compile"))
    for name in ("OneTest", "TwoTest"):
        kit.main(name, f"public class {name} {{ @org.junit.jupiter.api.Test void runs() {{}} }}")
    project.module("app", uses=["kit"])
    scan = "-DdependenciesToScan=sample:kit"
    project.select(scan).expect("OneTest", "TwoTest")
    project.edit("OneTest", "runs() {}", "runs() { assert true; toString(); }")
    project.select(scan).expect("OneTest")


def test_a_crash_leaves_its_class_and_those_behind_it_to_run_again(recorded):
    recorded.test("CrashTest", 'if (System.getenv("CRASH") != null) Runtime.getRuntime().halt(1);')
    recorded.test("LateTest")
    # Surefire 2 passes the build even after a crash, if it is told to ignore failures.
    arguments = [IGNORE_FAILURES, "-Dsurefire.runOrder=alphabetical"]
    assert recorded.select(*arguments, env={"CRASH": "1"}).ran == {"CrashTest"}
    recorded.select().expect("CrashTest", "LateTest")


@pytest.mark.slow
def test_a_timeout_settles_nothing_that_did_not_end(project):
    project.pom(surefire="<forkedProcessTimeoutInSeconds>20</forkedProcessTimeoutInSeconds>")
    project.test("HangTest", 'while (System.getenv("HANG") != null) Thread.sleep(100);')
    project.test("LateTest")
    project.select(IGNORE_FAILURES, "-Dsurefire.runOrder=alphabetical", env={"HANG": "1"})
    project.select().expect("HangTest", "LateTest")


@pytest.mark.slow
def test_classes_skipped_after_a_failure_are_still_owed(project):
    project.framework = JUNIT4
    project.pom([JUNIT4], "<runOrder>alphabetical</runOrder>")
    project.test("EarlyTest", "assert false;")
    project.test("LateTest", "assert false;")
    project.select("-Dsurefire.skipAfterFailureCount=1")
    assert "STARTED app.LateTest" in project.select().output


@pytest.mark.slow
@pytest.mark.parametrize("forks", ["1", "0"])
def test_a_pass_on_retry_is_no_failure(project, forks):
    project.pom(surefire=f"<forkCount>{forks}</forkCount>")
    project.test("FlakyTest", "assert ++tries > 1;", members="static int tries;")
    build = project.select("-Dsurefire.rerunFailingTestsCount=1").expect("FlakyTest")
    assert "Flakes: 1" in build.output
    project.mvn("tiebreak:plan", "-Dtiebreak.plan=plan.json")
    assert "failed" not in (project.root / "plan.json").read_text()


@pytest.mark.slow
def test_reports_of_an_earlier_build_never_count(shop):
    shop.pom(surefire="<forkCount>0</forkCount>")
    shop.mvn("test").expect(*ALL)
    shop.edit("Till", "return 2;", "return 1;")
    shop.select("-DdisableXmlReport", IGNORE_FAILURES).expect(*ALL)
    shop.select().expect(*ALL, passes=False)
