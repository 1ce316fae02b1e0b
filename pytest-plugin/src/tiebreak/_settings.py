"""The engine's settings as pytest's options. The engine validates them and reads the environment.

The table repeats the engine's, because options are declared without loading the extension.
"""

import os
from typing import Any

import pytest

# A setting's placeholder in the help tells its kind.
FLAG = ""
LIST = "ITEMS"
PATH = "PATH"

SETTINGS = {
    "mode": (
        "MODE",
        "select: the affected tests that are likely to fail; affected: every affected test; "
        "order: all tests, best first",
    ),
    "recall": ("SHARE", "the share of failing tests that a model's cutoff must keep"),
    "scorer": (
        "NAME",
        "rule, forest, boosting, or auto: the rule until a model has earned its place",
    ),
    "order": (
        "NAME",
        "predictive: the likeliest failure first; keep: the runner's own order; or total, "
        "additional, additional-binary, additional-percent, fault-weighted, "
        "recent-failures, fastest, random",
    ),
    "audit": ("SHARE", "the chance that a dropped test runs anyway, to count misses"),
    "base": (
        "REF",
        "a git ref whose merge base with HEAD counts as passing, for tests with no record",
    ),
    "budget": ("TIME", "run the most valuable tests that fit this time, such as 10m or 25%"),
    "shard": ("K/N", "run one of several parts of the tests, such as 2/8"),
    "dry_run": (FLAG, "print the plan; run nothing and write no state"),
    "plan": (PATH, "write the plan to this file, as JSON"),
    "replay": (PATH, "run the plan that was saved in this file"),
    "summary": (PATH, "append a summary of the run to this file, as Markdown"),
    "read_only": (FLAG, "use the store, and change nothing in it"),
    "train": ("TIME", "learn from mutants and past fixes for this long, such as 15m"),
    "ignore_commits": (
        LIST,
        "commits that training, the cutoff and the history features must not use",
    ),
    "fix_words": (LIST, "words that mark a commit as a fix; * stands for any letters"),
    "always_run": (LIST, "globs of tests that are never left out"),
    "inputs": (LIST, "files that no trace sees, as FILES or FILES -> TESTS (both globs)"),
    "ignore": (LIST, "globs of files, packages and variables that never count"),
    "context": (LIST, "environment variables under which a pass was earned"),
    "store": (PATH, "the store's folder, from the project's root"),
    "threads": ("COUNT", "threads for scanning, planning and learning; 0 for one per processor"),
    "strict": (FLAG, "fail, where a fault in tiebreak would cost a full run"),
    "disable": (FLAG, "switch tiebreak off"),
}

# Set for all that runs in training's copy, where --predictive-train must not start another.
IN_COPY = "TIEBREAK_IN_COPY"

_TRUE = ("1", "true", "yes", "on")


def _flag(name: str) -> str:
    return "--predictive-" + name.replace("_", "-")


def declare(parser: pytest.Parser) -> None:
    group = parser.getgroup("tiebreak", "predictive test selection (tiebreak)")
    summary = "run the tests that the change is likely to break, likeliest first"
    group.addoption("--predictive", action="store_true", help=summary)
    parser.addini("predictive", summary, type="bool", default=False)
    for name, (placeholder, text) in SETTINGS.items():
        flag, key = _flag(name), f"predictive_{name}"
        if placeholder == FLAG:
            flags = [flag, "--no-predictive"] if name == "disable" else [flag]
            group.addoption(*flags, dest=key, action="store_true", default=None, help=text)
            parser.addini(key, text, type="bool", default=None)
        elif placeholder == LIST:
            group.addoption(flag, action="append", metavar=placeholder, help=text)
            parser.addini(key, text, type="linelist", default=None)
        else:
            bare: dict[str, Any] = {"nargs": "?", "const": ""} if name == "train" else {}
            group.addoption(flag, metavar=placeholder, help=text.replace("%", "%%"), **bare)
            parser.addini(key, text, default=None)


def _from_arguments(config: pytest.Config, name: str) -> Any:
    return getattr(config.known_args_namespace, f"predictive_{name}", None)


def _from_ini(config: pytest.Config, key: str) -> Any:
    try:
        return config.getini(key)
    except (TypeError, ValueError, pytest.UsageError) as error:
        raise pytest.UsageError(f"tiebreak: the ini option {key} is wrong: {error}") from None


def is_set(config: pytest.Config, name: str) -> bool:
    """The value of a flag that has to be known without the engine."""
    if _from_arguments(config, name):
        return True
    if variable := os.environ.get(f"TIEBREAK_{name.upper()}"):
        return variable.strip().lower() in _TRUE
    return bool(_from_ini(config, f"predictive_{name}"))


def is_switched_on(config: pytest.Config) -> bool:
    if is_set(config, "disable"):
        return False
    return bool(
        config.known_args_namespace.predictive
        or any(_from_arguments(config, name) is not None for name in SETTINGS)
        or _from_ini(config, "predictive")
    )


def asks_for_training(config: pytest.Config) -> bool:
    """In the environment or an ini file, the setting only gives the time."""
    return _from_arguments(config, "train") is not None and IN_COPY not in os.environ


def _as_text(value: object) -> str:
    return "\n".join(value) if isinstance(value, list) else str(value)


def values(config: pytest.Config) -> list[tuple[str, str, bool]]:
    """Each given setting as (name, value, from_command_line). Addopts is the project's file."""
    typed = {str(argument).partition("=")[0] for argument in config.invocation_params.args}
    given = []
    for name, (placeholder, _) in SETTINGS.items():
        value = _from_arguments(config, name)
        if name == "train":
            value = value or None
        was_typed = value is not None and _flag(name) in typed
        if value is None:
            value = _from_ini(config, f"predictive_{name}")
        if value and was_typed and placeholder == PATH:
            value = config.invocation_params.dir / value
        if value is not None:
            given.append((name, _as_text(value), was_typed))
    return given
