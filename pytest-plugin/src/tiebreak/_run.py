"""A run, in the process that owns the store: from opening the session to the exit code."""

from collections.abc import Generator
from contextlib import ExitStack

import pytest

from tiebreak import _context, _coverage, _native, _paths, _selecting, _xdist_controller
from tiebreak._console import Console
from tiebreak._deadline import Deadline
from tiebreak._engine import Engine
from tiebreak._tracing.bytecode import check_sources
from tiebreak._tracing.recorder import Recorder


class Run:
    def __init__(
        self, config: pytest.Config, parser: pytest.Parser, console: Console, resources: ExitStack
    ) -> None:
        self._config = config
        self._parser = parser
        self._console = console
        self._defaults: dict[str, object] = {}
        self._is_measured = False

        paths = _paths.by_role(config)
        self._engine = Engine(config, console, paths)
        session = self._engine.session
        resources.callback(session.close)
        self._broken_sources = check_sources(session.fresh_sources())

        foreign = [path for role, path in paths if role != _native.PATH_CODE]
        foreign.append(str(session.setting("store")))
        self._traced = (str(config.rootpath), session.code_paths(), foreign)
        self._recorder = Recorder(*self._traced)
        resources.callback(self._recorder.stop)
        self._recorder.start(config.pluginmanager)
        config.pluginmanager.register(self, "tiebreak-run")

    def note_defaults(self) -> None:
        """Once conftests have declared their options, and before the arguments are parsed."""
        self._defaults = dict(vars(self._config.option))

    @pytest.hookimpl(wrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, object, object]:
        """The options are as the user gave them, before any plugin has put its own state there."""
        with self._engine.guard():
            self._is_measured = _coverage.is_measured(config)
            self._engine.prepare(
                context=_context.context(config, self._defaults),
                inputs=_context.inputs(config, self._parser),
                filter=_context.test_filter(config),
                broken_sources=self._broken_sources,
                run_all_reason=_coverage.gate(config),
                keep_order=_context.has_explicit_order(config),
                untraced_reason=self._recorder.untraced_reason,
                workers=_xdist_controller.worker_count(config),
            )
        self._console.raise_error()
        return (yield)

    def pytest_configure(self, config: pytest.Config) -> None:
        """This comes before xdist decides whether to distribute."""
        with self._engine.guard():
            # pytest-cov has already left the measuring to the workers.
            may_stay_alone = not self._is_measured
            _xdist_controller.configure(
                config, self._engine, self._console, self._traced, may_stay_alone
            )

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        with self._engine.guard():
            if session.config.option.collectonly or session.config.getoption("setuponly", False):
                self._console.fault("a plugin keeps the tests from running", "nothing is recorded")
            _selecting.register(session.config, self._engine, self._recorder)
            if self._engine.session.setting("budget"):
                session.config.pluginmanager.register(Deadline(self._engine), "tiebreak-deadline")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        if self._engine.dry_run:
            session.items.clear()
        self._console.show()
        result = yield
        # Zero would mean exit code 5, which is for a filter or path that matches nothing.
        session.testscollected = session.testscollected or self._engine.left_out_count
        return result

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self) -> Generator[None]:
        """After the last batch, and before the terminal's summary."""
        yield
        self._engine.finish()
        left_out = self._engine.left_out_count
        if self._is_measured and left_out and not self._engine.dry_run:
            self._console.say(
                "tiebreak: coverage is partial, because tests were left out; "
                "measure all of them with --predictive-mode=order"
            )
