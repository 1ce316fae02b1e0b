"""Takes tests off pytest's list while it runs, once the engine says that their time is spent."""

from collections.abc import Generator

import pytest

from tiebreak import _tracer
from tiebreak._engine import Engine


class Deadline:
    """It keeps a test ahead, because pytest tears each test down for the one that follows."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._admitted = 0
        self._started_us = 0

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        self._started_us = _tracer.now_us()
        self._admit_one(session)
        self._admit_one(session)
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        result = yield
        self._admit_one(item.session)
        return result

    def _admit_one(self, session: pytest.Session) -> None:
        items, elapsed_us = session.items, _tracer.now_us() - self._started_us
        first = end = self._admitted
        while end < len(items) and not self._engine.admit(items[end].nodeid, elapsed_us):
            end += 1
        self._admitted += 1
        if cut := items[first:end]:
            del items[first:end]
            session.config.hook.pytest_deselected(items=cut)
