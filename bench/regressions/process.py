"""Run a command under a timeout, and measure it."""

import contextlib
import os
import re
import resource
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import BenchError

WATCH_EVERY_S = 0.2


@dataclass(frozen=True)
class Finished:
    exit_code: int
    timed_out: bool
    started_at: float
    wall_s: float
    cpu_s: float
    peak_mib: float  # Without its children. 0 if it ended at once, or there is no /proc.
    output: str


class _MemoryWatch(threading.Thread):
    """The peak that `wait4` gives would include the processes that the command waited for."""

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self._status = Path(f"/proc/{pid}/status")
        self.ended = threading.Event()
        self.peak_mib = 0.0

    def run(self) -> None:
        with contextlib.suppress(OSError):
            while not self.ended.wait(WATCH_EVERY_S):
                if found := re.search(rb"VmHWM:\s*(\d+) kB", self._status.read_bytes()):
                    self.peak_mib = int(found[1]) / 1024


def execute(
    command: Sequence[str], folder: Path, env: Mapping[str, str], log: Path, timeout_s: float
) -> Finished:
    """Run `command` in a process group of its own, so that no child outlives it."""
    cpu_before_s = _children_cpu_s()
    started_at = time.time()
    start = time.monotonic()
    with log.open("wb") as sink:
        try:
            child = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, **env},
                stdin=subprocess.DEVNULL,
                stdout=sink,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            raise BenchError(f"cannot start {command[0]}: {error.strerror}") from error
    # Popen.wait(timeout) polls, which would round wall times up by as much as 50 ms.
    timer = threading.Timer(timeout_s, _kill_group, [child.pid])
    timer.start()
    memory = _MemoryWatch(child.pid)
    memory.start()
    try:
        exit_code = child.wait()
        wall_s = time.monotonic() - start
    finally:
        timer.cancel()
        memory.ended.set()
        _kill_group(child.pid)
        child.wait()
    return Finished(
        exit_code=exit_code,
        timed_out=exit_code == -signal.SIGKILL and wall_s >= timeout_s,
        started_at=started_at,
        wall_s=wall_s,
        cpu_s=_children_cpu_s() - cpu_before_s,
        peak_mib=memory.peak_mib,
        output=log.read_text(encoding="utf-8", errors="replace"),
    )


def _kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def _children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
