"""Measure the reading of very many transcripts: its progress, its memory, and that it is not repeated.

usage: transcripts.py STORE [--megabytes N]

It works on a copy, and writes the transcripts into a home of its own, which it then deletes.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

from report import report
from workbench import CURSOR, LAUNCHED, MEMTUI, Bench

PROGRESS = "Reading agents' transcripts"
MEGABYTE = 1_000_000
MEGABYTES = 2000
SESSION_MEGABYTES = (0.1, 0.3, 1, 1, 3, 10, 30)
OUTPUT_CHARACTERS = (100, 100, 300, 1000, 3000, 20_000)
NOTE_SHARE = 0.05
"""The share of an agent's calls that open a note."""


class Session:
    """A transcript as Claude Code writes it: calls, each with its output twice."""

    def __init__(self, home, root, number, notes):
        self._random = Random(number)
        self._root = root
        self._notes = notes
        self._name = f"session-{number}"
        self._time = datetime.now(UTC) - timedelta(hours=number)
        self._calls = count()
        project = re.sub(r"[^A-Za-z0-9]", "-", str(root))
        self.path = home / f".claude/projects/{project}/{self._name}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def grow(self, size):
        """Append about that many bytes, and return how many."""
        written = 0
        with self.path.open("a") as file:
            while written < size:
                written += file.write(self._call_and_result())
        return written

    def _call_and_result(self):
        call_id = f"call-{next(self._calls)}"
        module = f"src/module_{self._random.randrange(500)}.py"
        if self._random.random() < NOTE_SHARE:
            tool, given = "Read", {"file_path": str(self._random.choice(self._notes))}
        elif self._random.random() < 0.5:
            tool, given = "Read", {"file_path": str(self._root / module)}
        else:
            tool, given = "Bash", {"command": f"grep -n total {module} | head -20"}
        output = '    total += line["price"]\n' * (self._random.choice(OUTPUT_CHARACTERS) // 27)
        call = {"type": "tool_use", "id": call_id, "name": tool, "input": given}
        result = {"type": "tool_result", "tool_use_id": call_id, "content": output}
        return self._line("assistant", call) + self._line("user", result, toolUseResult={"stdout": output})

    def _line(self, role, block, **more):
        record = {
            "type": role,
            "sessionId": self._name,
            "cwd": str(self._root),
            "timestamp": self._time.isoformat(),
            "message": {"role": role, "content": [block]},
        }
        return json.dumps(record | more) + "\n"


def write_sessions(home, root, megabytes):
    """Write sessions of many sizes, until they have that size together. Return the last."""
    notes = sorted(root.rglob("*.md"))
    remaining = megabytes * MEGABYTE
    number = 0
    while remaining > 0:
        number += 1
        session = Session(home, root, number, notes)
        size = SESSION_MEGABYTES[number % len(SESSION_MEGABYTES)] * MEGABYTE
        remaining -= session.grow(min(size, remaining))
    return session


class Run(NamedTuple):
    seconds: float
    megabytes: float
    progress_lines: int


def run_list(bench, root):
    started = time.perf_counter()
    command = [MEMTUI, "-C", root, "list"]
    with subprocess.Popen(
        command, env=bench.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        errors = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, errors
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1024, errors.count(PROGRESS))


def measure_verb(bench, root, session, without_transcripts):
    first = run_list(bench, root)
    assert first.progress_lines > 1, "the first reading showed no progress"
    report(f"list, first: {first.progress_lines} lines of progress", first.seconds)
    report("list, first: peak memory", first.megabytes, limit=250, unit="MB")
    again = run_list(bench, root)
    session.grow(MEGABYTE)
    grown = run_list(bench, root)
    assert not again.progress_lines and not grown.progress_lines, "the reading was repeated"
    report("list, again, against no transcripts", again.seconds, without_transcripts.seconds)
    report("list, after one has grown", grown.seconds, without_transcripts.seconds)


def measure_app(bench, root, session):
    with bench.start_app(root) as app:
        report("App, first: rows shown", app.wait_for(LAUNCHED))
        report("App, first: progress shown", app.wait_for(PROGRESS))
        app.time_key("\t\t\t", CURSOR)  # from Start here to the workstreams
        report("App, first: slowest key meanwhile", max(app.time_key(key, CURSOR) for key in "jk" * 5))
        app.wait_until_idle()
        first_megabytes = app.megabytes_read
        report("App, first: peak memory", app.peak_megabytes, limit=250, unit="MB")
    session.grow(MEGABYTE)
    with bench.idle_app(root) as app:
        report("App, after one has grown: read in all", app.megabytes_read, first_megabytes, unit="MB")


def measure(store, megabytes=MEGABYTES):
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        root = shutil.copytree(store, bench.scratch / "store")
        run_list(bench, root)  # so that the store itself is cached
        without_transcripts = run_list(bench, root)
        session = write_sessions(bench.scratch, root, megabytes)
        measure_verb(bench, root, session, without_transcripts)
        bench.clear_cache()
        measure_app(bench, root, session)


def main(arguments=None):
    parser = argparse.ArgumentParser()
    parser.add_argument("store", type=Path)
    parser.add_argument("--megabytes", type=int, default=MEGABYTES)
    given = parser.parse_args(arguments)
    measure(given.store, given.megabytes)


if __name__ == "__main__":
    main()
