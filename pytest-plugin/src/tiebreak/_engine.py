"""The engine's session, behind a guard and a lock: xdist's workers ask from other threads."""

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import pytest

from tiebreak import _native, _settings
from tiebreak._console import FULL_RUN, Console
from tiebreak._host import Batch, Decision, Test


class Engine:
    def __init__(
        self, config: pytest.Config, console: Console, paths: list[tuple[int, str]]
    ) -> None:
        self._config = config
        self._console = console
        self._lock = threading.RLock()
        self._process = os.getpid()
        self._decided = False
        self.decision: Decision | None = None
        # Whether some selected tests are likelier to fail than others.
        self.has_favourites = False
        # With the tests of files that were not loaded.
        self.left_out_count = 0
        environment = [name + b"=" + value for name, value in os.environb.items()]
        settings = _settings.values(config)
        options: Any = (_native.LANGUAGE_PYTHON, config.rootpath, paths, settings, environment)
        # Only training's recorded run has one.
        self._witness = config.pluginmanager.get_plugin("tiebreak-witness")
        if self._witness is not None:
            options = self._witness.options(options)
        try:
            self.session = _native.Session(*options)
        except _native.UsageError as error:
            console.refuse(str(error))
            console.raise_error()
        self.dry_run = self.session.setting("dry_run") == "true"

    @property
    def consequence(self) -> str:
        """What a fault would cost now. A plan that was made stays right."""
        if self.decision is not None:
            return "this run is not fully recorded, so its tests will run again"
        return FULL_RUN

    def guard(self) -> AbstractContextManager[None]:
        return self._console.guard(self.consequence)

    @property
    def _usable(self) -> bool:
        """A test that forks may leave a child to run on through pytest's hooks."""
        return not self._console.faulted and os.getpid() == self._process

    @contextmanager
    def _calling(self) -> Iterator[None]:
        with self._lock, self.guard():
            try:
                yield
            except _native.UsageError as error:
                self._console.refuse(str(error))
            else:
                self._pass_messages_on()

    def _pass_messages_on(self) -> None:
        while message := self.session.next_message():
            level, text = message
            if level != _native.MESSAGE_DETAIL or self._config.getoption("verbose", 0) > 0:
                self._console.say(text, warning=level == _native.MESSAGE_WARNING)

    def prepare(self, **runner: Any) -> None:
        if self._usable:
            with self._calling():
                if self._witness is not None:
                    runner = self._witness.runner(runner)
                self.session.prepare(**runner)

    def choose(self, files: list[str]) -> list[bool]:
        if self._usable:
            with self._calling():
                return self.session.choose(files)
        return [True] * len(files)

    def decide(self, tests: list[Test] | None) -> Decision | None:
        """There is one plan: all who ask later get the first answer."""
        with self._lock:
            if not self._decided and self._usable and tests is not None:
                with self._calling():
                    self._plan(tests)
            self._decided = True
            return self.decision

    def _plan(self, tests: list[Test]) -> None:
        planned, selected_count, _, _ = self.session.plan(tests)
        selected = planned[:selected_count]
        self.has_favourites = len({score for *_, score, _ in selected}) > 1
        self.left_out_count = len(planned) - selected_count
        left_out = [test[0] for test in planned[selected_count:] if test[1] is not None]
        self.decision = Decision([test[0] for test in selected], left_out)

    def admit(self, test_id: str, elapsed_us: int) -> bool:
        if self._usable:
            with self._calling():
                admitted = self.session.admit(test_id, elapsed_us)
                self.left_out_count += not admitted
                return admitted
        return True

    def record(self, batch: Batch) -> None:
        if self._usable:
            with self._calling():
                self.session.record(*batch)

    def finish(self) -> None:
        if self._usable:
            with self._calling():
                self.session.finish()
