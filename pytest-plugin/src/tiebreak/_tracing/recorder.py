"""The pytest plugin that records each test's outcome and trace, in whichever process runs it."""

import os
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pytest

from tiebreak import _native, _tracer
from tiebreak._tracing.batches import Batch, Listing, Result, make_batch, take_shared_work
from tiebreak._tracing.descendants import Descendants
from tiebreak._tracing.fixtures import SharedFixtures
from tiebreak._tracing.observer import Observer
from tiebreak._tracing.origins import Origins
from tiebreak._tracing.outcomes import Attempts
from tiebreak._tracing.places import Places
from tiebreak._tracing.probes import UNSEEN, Kind, Probes, pack
from tiebreak._tracing.teardowns import Teardowns

_Value = TypeVar("_Value")


class Recorder:
    """No fault of its own reaches pytest: it ends the recording, and `take_batch` raises it."""

    def __init__(self, root: str, code_paths: Sequence[str], foreign: Sequence[str]) -> None:
        self.untraced_reason: str | None = None
        self._probes = Probes()
        self._places = Places(root, code_paths, foreign)
        self._descendants = Descendants(self._probes)
        self._fixtures = SharedFixtures(self._probes, self._descendants)
        self._observer = Observer(
            self._probes,
            self._places,
            self._descendants.spool,
            _native.source_holders,
            self._fixtures.spies(),
        )
        self._runner: int | None = self._probes.number(Kind.RUNNER)
        self._pid = os.getpid()
        self._tracing = False
        self._stopped = False
        self._fault: Exception | None = None
        self._attempts = Attempts()
        self._teardowns = Teardowns()
        self._results: list[Result] = []
        self._collected: dict[Path, tuple[bool, bytes]] = {}
        self._work: dict[int, list[int]] = {}

    def start(self, plugins: pytest.PytestPluginManager) -> None:
        self._origins = Origins(self._probes, self._places, self._observer.sites, plugins)
        outer = Observer.running
        if outer is not None and outer.launches.is_child:
            # Another run's test started this process. That run can do without it, if it is told.
            _tracer.note(UNSEEN)
            outer.stop()
        plugins.register(self)
        self._observer.launches.on_expect = self._descendants.expect
        try:
            self._observer.start()
        except RuntimeError as error:
            self.untraced_reason = str(error)
            return
        self._tracing = True
        _tracer.push(self._probes.number(Kind.RUNNER))
        self._safely(self._observer.imports.note_already_loaded)

    def stop(self) -> None:
        if self._stopped or os.getpid() != self._pid:
            return
        self._stopped = True
        if self._tracing:
            self._take_work()
            self._observer.stop()
            self._tracing = False
        self._descendants.close()

    def take_batch(self) -> Batch | None:
        """All that has ended since the last call."""
        if self._fault is not None:
            fault, self._fault = self._fault, None
            raise fault
        if self._tracing:
            self._take_work()
        results, self._results = self._results, []
        work, self._work = self._work, {}
        listings = self._take_listings()
        if not (results or work or listings):
            return None
        return make_batch(self._probes, results, work, listings)

    def _take_work(self) -> None:
        work = take_shared_work(self._probes, self._observer.imports.watched)
        for holder, done in work.items():
            self._work.setdefault(holder, []).extend(done)
        # A callback that fails costs only an UNSEEN probe, unless faults are being looked for.
        fault = _tracer.take_fault()
        if fault is not None and os.environ.get("TIEBREAK_STRICT") == "1":
            self._fault = fault

    def _take_listings(self) -> list[Listing]:
        collected, self._collected = self._collected, {}
        listings = []
        for path, (failed, trace) in collected.items():
            name, origins = self._origins.of_file(path)
            listings.append((name, failed, trace + origins))
        return listings

    def _safely(self, step: Callable[..., _Value], *arguments: object) -> _Value | None:
        if self._stopped:
            return None
        try:
            return step(*arguments)
        except Exception as error:
            self.stop()
            self._fault = error
            return None

    # ---- Collection ----

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        if isinstance(collector, pytest.Session | pytest.Directory):
            return (yield)
        self._safely(self._begin_collection, collector.path)
        failed = True
        try:
            report = yield
            failed = report.failed
            return report
        finally:
            self._safely(self._end_collection, collector.path, failed)

    def _begin_collection(self, path: Path) -> None:
        if self._tracing:
            self._descendants.collect()
            _tracer.take_trace()
            _tracer.push(self._origins.collection(path))

    def _end_collection(self, path: Path, failed: bool) -> None:
        """A file's classes and doctests are collected one by one, and add up."""
        trace = self._take_trace()
        if trace is None:
            trace = pack([UNSEEN])
        if self._tracing:
            _tracer.pop(self._origins.collection(path))
        self._origins.refresh()
        failed_before, earlier = self._collected.get(path, (False, b""))
        self._collected[path] = (failed or failed_before, earlier + trace)

    def _take_trace(self) -> bytes | None:
        """None if something may be missing from it."""
        if not self._tracing:
            return None
        self._descendants.collect()
        trace = _tracer.take_trace()
        return trace if _tracer.intact() else None

    # ---- Tests ----

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._safely(self._begin_test, item)
        began_us = _tracer.now_us()
        answer = yield
        self._safely(self._end_test, item, _tracer.now_us() - began_us)
        return answer

    def _begin_test(self, item: pytest.Item) -> None:
        """Whatever runs between two tests is left in the trace of the second."""
        if self._runner is not None and self._tracing:
            self._take_trace()
            _tracer.pop(self._runner)
            self._runner = None
        self._attempts = Attempts()
        self._fixtures.begin_test(item.nodeid)

    def _end_test(self, item: pytest.Item, duration_us: int) -> None:
        if self._tracing:
            self._fixtures.note_uses(getattr(item, "fixturenames", ()))
        trace = self._take_trace()
        outcome = self._attempts.outcome()
        if outcome is None:
            return
        file, origins = self._origins.of_file(item.path)
        whole = b"" if trace is None else trace + origins + self._origins.of_item(item)
        setup_us = self._fixtures.setup_us
        result = (item.nodeid, file, outcome, duration_us, setup_us, trace is not None, whole)
        self._results += [result, *self._teardowns.end_test(result)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        self._attempts.begin()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        self._safely(self._teardowns.end_phase, item, call)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._attempts.add(report)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(
        self, fixturedef: "pytest.FixtureDef[Any]", request: pytest.FixtureRequest
    ) -> Generator[None, object, object]:
        self._teardowns.begin_setup(fixturedef)
        holder = None
        if self._tracing:
            holder = self._safely(self._fixtures.begin_setup, fixturedef, request)
        try:
            return (yield)
        finally:
            if holder is not None:
                self._safely(self._fixtures.end_setup, holder, request)
