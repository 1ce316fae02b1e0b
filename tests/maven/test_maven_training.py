"""tiebreak:train. With one source file, a training runs out of mutants long before its budget."""

import contextlib
import os
import signal
import sqlite3
import subprocess

import pytest
from mavenkit import (
    JUNIT4,
    JUPITER,
    NEWEST_SUREFIRE,
    PLUGIN,
    QUICK_JVM,
    SUREFIRE,
    TEST_ANNOTATIONS,
    TESTNG,
    Project,
    finish,
)

PAST_FIX, MUTANTS = 1, 3
TILL = "public class Till { public static int price(int count) { return count * 10; } }"


@pytest.fixture
def scratch(project, tmp_path):
    """Maven's temporary folder."""
    folder = tmp_path / "tmp"
    folder.mkdir()
    project.environment["MAVEN_OPTS"] = f"{QUICK_JVM} -Djava.io.tmpdir={folder}"
    return folder


@pytest.fixture
def till(project, scratch):
    project.pom()
    project.main("Till", TILL)
    project.test("TillTest", "assert Till.price(2) == 20;")
    return project


def files_of(project):
    """All but the store, with the git index and the build output."""
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) if path.is_file() else None
        for path in project.root.rglob("*")
        if ".tiebreak" not in path.parts
    }


def labelled(project, source, failed):
    """The simple names of the tests that have such a label."""
    with contextlib.closing(sqlite3.connect(project.root / ".tiebreak/store.db")) as store:
        rows = store.execute(
            "SELECT test.id FROM sample JOIN change ON change.id = sample.change"
            " JOIN test ON test.key = sample.test WHERE source = ? AND failed = ?",
            (source, failed),
        )
        return {name.rpartition(".")[2] for (name,) in rows}


def copies_in(scratch):
    return list(scratch.glob("*tiebreak*"))


def commit(project):
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=0"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Change"]):
        subprocess.run([*git, *arguments], cwd=project.root, check=True, capture_output=True)


def succeeds(build):
    assert build.status == 0, build.output
    return build


@pytest.mark.matrix
def test_a_reactor_learns_from_mutants_and_a_fix_and_stays_as_it_was(project, scratch):
    project.pom(modules=["core", "web"])
    core, web = project.module("core"), project.module("web", uses=["core"])
    core.main("Till", TILL.replace("10", "11"))
    web.test("RedTest", "assert Till.price(1) < 0;")
    web.test(
        "LooseTest",
        """java.io.File data = new java.io.File(System.getProperty("folder"), "data.txt");
        assert data.exists();
        if (Till.price(1) != 10) data.delete();""",
    )
    project.write("data.txt", "")
    commit(project)
    project.edit("Till", "11", "10")
    web.test("TillTest", "assert Till.price(2) == 20;")
    commit(project)
    web.write("target/precious", "output")
    before = files_of(project)

    narrowing = {"TIEBREAK_SHARD": "1/9", "TIEBREAK_BASE": "HEAD", "TIEBREAK_PLAN": "plan.json"}
    folder = f"-Dfolder={project.root}"
    build = succeeds(project.mvn("tiebreak:train", "-T2", folder, env=narrowing))

    assert build.output.index("will run on altered code") < build.output.index("STARTED")
    assert "learned from 1 past fix, of which 1 made tests fail" in build.said
    assert "did not build" not in build.said
    assert "left out 1 test that failed on unaltered code, or by chance: app.RedTest" in build.said
    for source in (PAST_FIX, MUTANTS):
        assert labelled(project, source, failed=True) == {"TillTest"}
        assert labelled(project, source, failed=False) - {"TillTest"} == {"LooseTest"}
    assert files_of(project) == before
    assert copies_in(scratch) == []


@pytest.mark.slow
def test_a_fix_is_undone_in_the_module_that_its_file_has_moved_to(project, scratch):
    project.pom()
    project.main("Till", TILL.replace("10", "11"))
    commit(project)
    project.edit("Till", "11", "10")
    project.test("TillTest", "assert Till.price(2) == 20;")
    commit(project)
    project.pom(modules=["core"])
    (project.root / "src").rename(project.module("core").root / "src")
    commit(project)

    build = succeeds(project.mvn("tiebreak:train"))

    assert "learned from 1 past fix, of which 1 made tests fail" in build.said
    assert labelled(project, PAST_FIX, failed=True) == {"TillTest"}


@pytest.mark.slow
def test_an_ignored_class_is_not_mutated(till):
    till.main("Stamp", "public class Stamp { public static int build() { return 7; } }")
    till.test("StampTest", "Till.price(1); assert Stamp.build() == 7;")
    succeeds(till.mvn("tiebreak:train", "-Dtiebreak.ignore=app/Stamp.class"))
    assert labelled(till, MUTANTS, failed=True) == {"TillTest"}
    assert "StampTest" in labelled(till, MUTANTS, failed=False)


@pytest.mark.slow
def test_goals_before_and_after_it_use_the_projects_own_classes_and_the_copys_passes(project):
    project.pom(modules=["core", "web"])
    project.module("core").main("Till", TILL)
    project.module("web", uses=["core"]).test("TillTest", "assert Till.price(2) == 20;")
    build = succeeds(project.mvn("test-compile", "tiebreak:train", "tiebreak:prepare", "test"))
    assert build.output.count("STARTED") == 1
    assert labelled(project, MUTANTS, failed=True) == {"TillTest"}


@pytest.mark.slow
def test_chosen_modules_train_on_each_others_jars_with_a_parent_outside(tmp_path):
    parent = Project(tmp_path / "parent").pom()
    parent.edit("pom.xml", "<packaging>jar", "<packaging>pom")
    top = Project(tmp_path / "top").pom(modules=["../core", "web", "broken"])
    top.edit("pom.xml", "<artifactId>project", "<artifactId>top")
    core, web, broken = (
        top.module("../core"),
        top.module("web", uses=["core"]),
        top.module("broken"),
    )
    core.edit("pom.xml", "<artifactId>../core", "<artifactId>core")
    for module in (core, web, broken):
        way = os.path.relpath(parent.root, module.root)
        module.edit("pom.xml", "</parent>", f"<relativePath>{way}</relativePath></parent>")
    core.main("Till", TILL)
    web.test("TillTest", "assert Till.price(2) == 20;")
    broken.main("Broken", "not Java")

    succeeds(top.mvn("tiebreak:train", "-pl", "web", "-am", "-Dtiebreak.phase=package"))
    assert labelled(top, MUTANTS, failed=True) == {"TillTest"}
    assert list(tmp_path.rglob("target")) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("framework", "surefire", "group", "mark"),
    [
        (JUNIT4, "2.22.2", "app.Live", "@org.junit.experimental.categories.Category(Live.class)"),
        (JUPITER, NEWEST_SUREFIRE, "live", '@org.junit.jupiter.api.Tag("live")'),
        (TESTNG, SUREFIRE, "live", '@org.testng.annotations.Test(groups = "live")'),
    ],
    ids=["junit4", "jupiter", "testng"],
)
def test_workers_are_set_up_like_surefires_forks(till, tmp_path, framework, surefire, group, mark):
    till.framework = framework
    till.pom(
        [framework],
        surefire_version=surefire,
        surefire=f"""<excludedGroups>{group}</excludedGroups><forkCount>2</forkCount>
            <argLine>-Dunit="two words"</argLine>
            <systemPropertyVariables><count>2</count></systemPropertyVariables>
            <environmentVariables><PRICE>20</PRICE></environmentVariables>""",
    )
    till.test_source("Live", "public interface Live {}")
    annotation = "" if framework == TESTNG else f"@{TEST_ANNOTATIONS[framework]}"
    till.test(
        "TillTest",
        """assert System.getProperty("unit").equals("two words");
        assert System.getenv("PRICE").equals("" + Till.price(Integer.getInteger("count")));""",
        members=f"""{annotation} {mark} public void live() {{
            new java.io.File("{tmp_path}/ran-live").mkdir();
        }}""",
    )
    build = succeeds(till.mvn("tiebreak:train"))
    assert "left out" not in build.said
    assert labelled(till, MUTANTS, failed=True) == {"TillTest"}
    assert not (tmp_path / "ran-live").exists()


@pytest.mark.slow
def test_loops_and_exits_are_failures_and_a_test_may_need_a_jvm_of_its_own(till):
    till.main("Till", "public class Till { public static boolean open() { return true; } }")
    till.test("TillTest", "while (!Till.open()) {}")
    till.test("ExitTest", "if (!Till.open()) System.exit(0);")
    till.test(
        "LoaderTest",
        "assert Till.class.getClassLoader() == ClassLoader.getSystemClassLoader(); Till.open();",
    )
    # In so long a budget, no test is too slow to run on every mutant.
    build = succeeds(till.mvn("tiebreak:train", "-Dtiebreak.train=1h"))
    assert "left out" not in build.said
    assert labelled(till, MUTANTS, failed=True) == {"TillTest", "ExitTest"}
    assert "LoaderTest" in labelled(till, MUTANTS, failed=False)


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "ended"])
def test_a_training_that_is_cut_off_leaves_no_trace_and_resumes(till, scratch, tmp_path, how):
    # The test opens this pipe on the first mutant that breaks it, and then waits for ever.
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    till.test(
        "TillTest",
        f"""if (Till.price(2) != 20 && System.getenv("PIPE") != null) {{
            java.io.OutputStream open = new java.io.FileOutputStream("{pipe}");
            while (true) {{ Thread.sleep(100); open.flush(); }}
        }}
        assert Till.price(2) == 20;""",
    )
    before = files_of(till)
    maven = till.start("tiebreak:train", env={"PIPE": "1"})
    with pipe.open() as worker:
        maven.send_signal(how)
        assert worker.read() == "", "the end of the pipe is that of the worker"
    assert finish(maven).status != 0
    assert files_of(till) == before
    assert bool(copies_in(scratch)) == (how == signal.SIGKILL)
    assert labelled(till, MUTANTS, failed=True) == set()

    succeeds(till.mvn("tiebreak:train"))
    assert labelled(till, MUTANTS, failed=True) == {"TillTest"}
    assert copies_in(scratch) == []


@pytest.mark.slow
def test_garbage_is_collected_long_before_a_large_heap_is_full(till, tmp_path):
    log = tmp_path / "gc.log"
    till.environment["MAVEN_OPTS"] += f" -Xms3g -Xmx3g -Xmn2g -Xlog:gc:file={log}"
    succeeds(till.mvn("tiebreak:train"))
    assert "Pause Full (System.gc())" in log.read_text()


@pytest.mark.slow
def test_what_cannot_be_trained_on_is_named(till, scratch, tmp_path):
    def refusal(*arguments):
        before = files_of(till)
        build = till.mvn(f"{PLUGIN}:train", *arguments).expect(passes=False)
        assert (files_of(till), copies_in(scratch)) == (before, [])
        return build.said

    assert "must be test or package, not 'deploy'" in refusal("-Dtiebreak.phase=deploy")
    assert "-Dtiebreak.train" in refusal("-Dtiebreak.train=soon")
    assert "look for skipTests" in refusal("-DskipTests")
    assert "because forkCount=0 runs the tests inside Maven" in refusal("-DforkCount=0")
    till.main("Broken", "not Java")
    assert "the copy of the project does not build" in refusal()
    till.edit("pom.xml", "<build>", f"<build><directory>{tmp_path}/fixed</directory>")
    assert f"builds into {tmp_path}/fixed, which is outside the copy" in refusal()
    assert not (tmp_path / "fixed").exists()
