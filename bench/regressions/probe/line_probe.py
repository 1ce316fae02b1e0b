"""A pytest plugin that lists the lines that ran, by their file and text. It needs Python 3.12."""

import json
import linecache
import os
import sys
from pathlib import Path
from types import CodeType
from typing import Any

_MONITORING: Any = getattr(sys, "monitoring", None)
_ROOT = os.getcwd() + os.sep
_LISTING = Path(os.environ["LINE_PROBE_LISTING"])
_PLACES: set[tuple[str, int]] = set()


def _note(code: CodeType, line: int) -> object:
    _PLACES.add((code.co_filename, line))
    return _MONITORING.DISABLE


def pytest_sessionfinish() -> None:
    own = [place for place in list(_PLACES) if place[0].startswith(_ROOT)]
    lines = {f"{file.removeprefix(_ROOT)}:{linecache.getline(file, n).strip()}" for file, n in own}
    _LISTING.write_text(json.dumps(sorted(lines)), encoding="utf-8")


if _MONITORING:
    _MONITORING.use_tool_id(_MONITORING.COVERAGE_ID, __name__)
    _MONITORING.register_callback(_MONITORING.COVERAGE_ID, _MONITORING.events.LINE, _note)
    _MONITORING.set_events(_MONITORING.COVERAGE_ID, _MONITORING.events.LINE)
