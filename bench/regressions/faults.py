"""Simple faults that can be planted in Python or Java source: one operator or literal swapped."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

# `<` and `>` keep their spaces, which tells a comparison from Java's generics.
COMMON_SWAPS = {
    " == ": " != ",
    " != ": " == ",
    " < ": " >= ",
    " > ": " <= ",
    " <= ": " > ",
    " >= ": " < ",
    " + 1": " - 1",
    " - 1": " + 1",
}


@dataclass(frozen=True)
class Language:
    swaps: dict[str, str]
    not_code: str
    """Matches a comment or a string."""


LANGUAGES = {
    ".py": Language(
        COMMON_SWAPS | {" and ": " or ", " or ": " and ", "return True": "return False"},
        r"""\#[^\n]*|"{3}(?:\\.|[^\\])*?"{3}|'{3}(?:\\.|[^\\])*?'{3}"""
        r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""",
    ),
    ".java": Language(
        COMMON_SWAPS | {" && ": " || ", " || ": " && ", "return true": "return false"},
        r"""//[^\n]*|/\*.*?\*/|"{3}.*?"{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""",
    ),
}
# Maps bytes to characters one to one, so a file in any encoding comes back unharmed.
BYTES_AS_TEXT = "latin-1"


@dataclass(frozen=True)
class Fault:
    path: str
    offset: int
    line: int
    old: str
    new: str
    key: str
    """Its file and its line's text, which most other commits share."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line} `{self.old.strip()}` to `{self.new.strip()}`"

    def plant(self, tree: Path) -> None:
        file = tree / self.path
        source = file.read_bytes()
        rest = source[self.offset + len(self.old) :]
        file.write_bytes(source[: self.offset] + self.new.encode() + rest)


def faults_in(tree: Path, path: str) -> list[Fault]:
    language = LANGUAGES.get(Path(path).suffix)
    if language is None:
        return []
    source = (tree / path).read_bytes().decode(BYTES_AS_TEXT)
    swappable = "|".join(map(re.escape, language.swaps))
    lines = source.split("\n")
    faults = []
    for match in re.finditer(f"{language.not_code}|({swappable})", source, re.DOTALL):
        if old := match[1]:
            line = source.count("\n", 0, match.start()) + 1
            key = f"{path}:{lines[line - 1].strip()}"
            faults.append(Fault(path, match.start(), line, old, language.swaps[old], key))
    return faults


def seeded_faults(tree: Path, paths: Iterable[str], seed: int) -> list[Fault]:
    faults = [fault for path in sorted(paths) for fault in faults_in(tree, path)]
    random.Random(seed).shuffle(faults)
    return faults
