"""Plays the oracle's Python games, and plans each step twice: as a run would, and the plain way.

The plain way has one thread, and a copy of the database without the caches.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from forked import run_pytest
from oracle import check_out, draw_game
from players import PythonPlayer


def plan(player, store, threads):
    file = store / "plan.json"
    settings = {"TIEBREAK_STORE": str(store), "TIEBREAK_THREADS": str(threads)}
    arguments = ["-ptiebreak", "--predictive", "--predictive-dry-run", f"--predictive-plan={file}"]
    run_pytest(player.root, player.variables | settings, arguments)
    if not file.exists():
        return None  # the conftest is broken
    found = json.loads(file.read_text())
    file.unlink()
    return found | {"planning_us": 0}


def play(seed, root, scratch):
    """Gives how many plans were made with caches at hand."""
    player, files, cached = PythonPlayer(), {}, 0
    store = root / ".tiebreak"
    for step in draw_game(player, seed, 25):
        before, files = files, player.programs.files_of(step.project)
        check_out(root, before, files)
        player.build(root, step.project)
        if (store / "links.cache").exists():
            shutil.copy(store / "store.db", scratch)
            fast = plan(player, store, threads=2)
            assert fast == plan(player, scratch, threads=1)
            cached += fast is not None
        player.run(step.mode, step.filter, step.kill_after)
    return cached


if __name__ == "__main__":
    for game in map(int, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as other:
            print(play(game, Path(project), Path(other)))
