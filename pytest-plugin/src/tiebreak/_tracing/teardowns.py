"""Blames a shared fixture's failed teardown on all its users.

pytest reports it for whichever test is then running. Run again alone, that test may well pass.
"""

from collections import defaultdict

import pytest

from tiebreak import _fixtures
from tiebreak._tracing.batches import Result
from tiebreak._tracing.outcomes import FAILED


class Teardowns:
    def __init__(self) -> None:
        self._users: dict[object, list[Result]] = defaultdict(list)
        self._in_use: list[object] = []
        self._blamed: list[Result] = []

    def begin_setup(self, fixture: object) -> None:
        self._users.pop(fixture, None)

    def end_phase(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if call.excinfo is not None:
            for fixture in _fixtures.torn_down_by(call.excinfo.value):
                self._blamed += self._users.pop(fixture, ())
        if call.when == "teardown":
            self._in_use = _fixtures.shared_in_use(item)

    def end_test(self, result: Result) -> list[Result]:
        """The failures that earlier tests share with this one."""
        test_id, file, outcome, duration_us, setup_us, traced, _ = result
        for fixture in self._in_use:
            self._users[fixture].append((test_id, file, FAILED, duration_us, setup_us, traced, b""))
        blamed, self._blamed, self._in_use = self._blamed, [], []
        return blamed if outcome == FAILED else []
