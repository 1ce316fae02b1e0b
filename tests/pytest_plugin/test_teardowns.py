"""pytest reports a shared fixture's failed teardown for whichever test is running then."""

import pytest

FIXTURES = """
    import pytest

    def checked():
        leaks = []
        yield leaks
        assert not leaks

    pool = pytest.fixture(scope="session", name="pool")(checked)
    other = pytest.fixture(scope="session", name="other")(checked)
    each = pytest.fixture(scope="session", name="each", params=[1, 2])(checked)

    @pytest.fixture
    def own():
        yield
        raise OSError
    """


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("source", "again"),
    [
        (
            "def test_a(pool): pool.append(1)\ndef test_b(): pass\ndef test_z(): pass",
            {"test_a", "test_z"},
        ),
        (
            "def test_a(request): request.getfixturevalue('pool').append(1)\n"
            "def test_b(pool): pass\ndef test_c(other): pass\ndef test_z(own): pass",
            {"test_a", "test_b", "test_z"},
        ),
        (
            "def test_a(each, request): each += [1] * ('1' in request.node.name)\n"
            "def test_z(): pass",
            {"test_a[1]", "test_a[2]"},
        ),
        ("def test_a(pool): pass\ndef test_z(pool, own): pass", {"test_z"}),
    ],
    ids=["a bystander", "two errors", "the next parameter", "a fixture of its own"],
)
def test_the_users_of_a_fixture_run_until_its_teardown_passes(project, source, again):
    project.write({"conftest.py": FIXTURES, "test_app.py": source})
    assert project.run("--predictive-order=keep").exit_code == 1
    for _ in range(2):
        run = project.run("--predictive-order=keep")
        assert (run.exit_code, run.ran) == (1, again)
        assert "flaky" not in run.said
