"""Which fixtures a test uses. pytest has no public way to ask, so all that peeks is here."""

import traceback
from typing import Any

import pytest


def is_python_test(item: pytest.Item) -> bool:
    return hasattr(item, "_fixtureinfo")


def _info(item: pytest.Item) -> Any:
    return getattr(item, "_fixtureinfo", None)


def shared(item: pytest.Item) -> list[Any]:
    """The definitions of the fixtures that outlive the test. setup_module and the like are too."""
    chains = _info(item).name2fixturedefs.values() if is_python_test(item) else ()
    return [fixture for chain in chains for fixture in chain if fixture.scope != "function"]


def shared_in_use(item: pytest.Item) -> list[Any]:
    """The same for a test that is running, with those that it has asked for meanwhile."""
    active = getattr(getattr(item, "_request", None), "_fixture_defs", {})
    return [fixture for fixture in active.values() if fixture.scope != "function"]


def torn_down_by(error: BaseException) -> list[object]:
    """The definitions of the fixtures whose finalizers raised the error, or a part of it."""
    parts = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    if found := [fixture for part in parts for fixture in torn_down_by(part)]:
        return found
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    finishing = [frame for frame in frames if frame.f_code.co_qualname == "FixtureDef.finish"]
    return [frame.f_locals["self"] for frame in finishing[-1:]]


def parameters(item: pytest.Item) -> dict[str, object]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def takes_request(item: pytest.Item) -> bool:
    return is_python_test(item) and "request" in _info(item).argnames


def may_request_more(item: pytest.Item) -> bool:
    """Whether it, or one of its fixtures, can ask for any fixture while it runs."""
    return "request" in getattr(item, "fixturenames", ())


def requested_for_class(item: pytest.Item) -> list[str]:
    """The class-scoped fixtures that the test asks for by name, itself or through its fixtures."""
    if not is_python_test(item):
        return []
    info = _info(item)
    names = [*info.argnames]
    names += [name for mark in item.iter_markers("usefixtures") for name in mark.args]
    found = []
    for name in names:
        for fixture in info.name2fixturedefs.get(name, ()):
            names += [needed for needed in fixture.argnames if needed not in names]
            if fixture.scope == "class":
                found.append(name)
    return found
