# The engine's C API. core/include/tiebreak.h says what each call and field means.

from collections.abc import Iterable
from os import PathLike
from typing import Any, Final, TypeAlias, final

_Path: TypeAlias = str | bytes | PathLike[str]
_Pair: TypeAlias = tuple[str, str | None]
# Native-endian 32-bit indexes into the batch's probes.
_Trace: TypeAlias = bytes

# id, file, line, pinned, asked, groups, ordered_groups, prerequisites, and optionally stage
_Test: TypeAlias = (
    tuple[str]
    | tuple[str, str | None, int, bool, bool, Iterable[str], int, Iterable[str]]
    | tuple[str, str | None, int, bool, bool, Iterable[str], int, Iterable[str], int]
)
# id, index, selected, affected, reason, score, duration_us
_PlannedTest: TypeAlias = tuple[str, int | None, bool, bool, str, float, int]
# tests, selected_count, reordered, dry_run
_Plan: TypeAlias = tuple[list[_PlannedTest], int, bool, bool]

# kind, subject, line, and optionally member
_Probe: TypeAlias = tuple[int, bytes | str, int] | tuple[int, bytes | str, int, str | None]
# id, file, outcome, duration_us, shared_setup_us, traced, trace, and optionally cases, partial
_Result: TypeAlias = (
    tuple[str, str | None, int, int, int, bool, _Trace]
    | tuple[str, str | None, int, int, int, bool, _Trace, int, bool]
)
# holder, trace
_SharedWork: TypeAlias = tuple[int, _Trace]
# file, failed, trace, tests
_Listing: TypeAlias = tuple[str, bool, _Trace, Iterable[str]]

VERSION: Final[str]
LANGUAGE_PYTHON: Final[int]
LANGUAGE_JVM: Final[int]
PATH_CODE: Final[int]
PATH_PACKAGES: Final[int]
PATH_SOURCES: Final[int]
PATH_FOREIGN: Final[int]
PATH_MIRROR: Final[int]
SETTING_VALUE: Final[int]
SETTING_FLAG: Final[int]
SETTING_LIST: Final[int]
OUTCOME_PASSED: Final[int]
OUTCOME_FAILED: Final[int]
OUTCOME_SKIPPED: Final[int]
OUTCOME_FLAKY: Final[int]
JOB_BUILD: Final[int]
JOB_TEST: Final[int]
JOB_CHECK_OUT: Final[int]
TRIAL_NOT_RUN: Final[int]
TRIAL_PASSED: Final[int]
TRIAL_FAILED: Final[int]
TRIAL_SKIPPED: Final[int]
TRIAL_STOPPED: Final[int]
MESSAGE_INFO: Final[int]
MESSAGE_WARNING: Final[int]
MESSAGE_DETAIL: Final[int]

class Error(Exception): ...
class UsageError(Error): ...

# name, kind, fallback, help
_Setting: TypeAlias = tuple[str, int, str, str]
# The arguments of Session, without the suite.
_Options: TypeAlias = tuple[
    int, _Path, Iterable[tuple[int, _Path]], Iterable[tuple[str, str, bool]], Iterable[str | bytes]
]

def setting_at(index: int, /) -> _Setting | None: ...

# name, help, operands, example, options
def command_at(index: int, /) -> tuple[str, str, str, str, list[_Setting]] | None: ...

# text, and messages as level and text
def run_command(
    session: _Options,
    name: str,
    operands: Iterable[_Path],
    options: Iterable[_Pair],
    cells: Iterable[bytes],
    /,
) -> tuple[str, list[tuple[int, str]]]: ...

# first_line, last_line
def source_holders(path: _Path, /) -> list[tuple[int, int]]: ...

@final
class Session:
    def __new__(
        cls,
        language: int,
        root: _Path,
        paths: Iterable[tuple[int, _Path]],  # role, path
        settings: Iterable[tuple[str, str, bool]],  # name, value, from_command_line
        environment: Iterable[str | bytes],  # NAME=VALUE
        suite: str | None = None,
    ) -> Session: ...
    def setting(self, name: str, /) -> str | None: ...
    def code_paths(self) -> list[str]: ...
    def fresh_sources(self) -> list[str]: ...
    def prepare(
        self,
        context: Iterable[_Pair],
        inputs: Iterable[_Pair],
        *,
        filter: str | None = None,
        broken_sources: Iterable[_Path] = (),
        run_all_reason: str | None = None,
        keep_order: bool = False,
        untraced_reason: str | None = None,
        read_only: bool = False,
        workers: int = 0,
        for_training: bool = False,
    ) -> None: ...
    def choose(self, files: Iterable[_Path], /) -> list[bool]: ...
    def plan(self, tests: Iterable[_Test] | None, /) -> _Plan: ...
    def plan_json(self) -> str: ...
    def admit(self, test_id: str, elapsed_us: int, /) -> bool: ...
    # subject, member, first_line, last_line
    def holders(self) -> list[tuple[str, str | None, int, int]]: ...
    def record(
        self,
        probes: Iterable[_Probe],
        results: Iterable[_Result],
        shared: Iterable[_SharedWork],
        listings: Iterable[_Listing],
    ) -> None: ...
    def finish(self, observed_order: Iterable[str] = (), /) -> None: ...
    # level, text
    def next_message(self) -> tuple[int, str] | None: ...
    def close(self) -> None: ...

# kind, edits as (path, bytes), tests as (id, file, limit_us), start_limit_us, limit_us, commit
_Job: TypeAlias = tuple[
    int, list[tuple[str, bytes | None]], list[tuple[str, str, int]], int, int, str | None
]

@final
class Training:
    # With commits, it is a backfill.
    def __new__(cls, options: _Options, commits: Iterable[str] | None = None, /) -> Training: ...
    def time_left_us(self) -> int: ...
    # The runner is the arguments of Session.prepare.
    def add_suite(self, options: _Options, runner: dict[str, Any], /) -> None: ...
    def next(self) -> _Job | None: ...
    # results as (outcome, duration_us)
    def report(self, unbuilt: bool, results: Iterable[tuple[int, int]], /) -> None: ...
    def finish(self) -> None: ...
    def next_message(self) -> tuple[int, str] | None: ...
    def close(self) -> None: ...
