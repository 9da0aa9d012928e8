"""Programs that stand in for a model."""

import json
import os
import shlex
import subprocess
import sys
import time

_PRELUDE = """\
import json, os, subprocess, sys, time
seen = {"request": sys.stdin.read(), "arguments": sys.argv[1:], "files": os.listdir(), "folder": os.getcwd()}
with open(%r, "w") as file:
    json.dump(seen, file)
"""
# Its child must be stopped with it.
_HANGS = """\
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"])
os.symlink(str(child.pid), __file__ + ".child")  # unlike a file, it appears whole
time.sleep(60)
"""

FAILURES = {
    "sign-in": ("sys.exit('Error: not logged in')", "may not be signed in"),
    "crash": ("sys.exit('out of memory')", 'failed with status 1. It said "out of memory"'),
    "empty": ("print('  ')", "the answer is empty"),
    "huge": ("print('word ' * 10_000)", "the answer is too large"),
    "endless": ("while True: print('word ' * 10_000)", "printed over 4 MB"),
    "binary": ("sys.stdout.buffer.write(b'a\\0\\xff\\xfe')", "the answer is malformed"),
    "json": ("print(json.dumps({'error': 'quota'}))", "the answer is malformed"),
}
"""For each way to fail, the program's code and what the person is told."""


class Model:
    """A program named `model`, which records how it was run."""

    def __init__(self, folder):
        folder.mkdir()
        self.program = folder / "model"
        self.command = shlex.quote(str(self.program))
        self._record = folder / "seen.json"
        self._child = folder / "model.child"

    def runs(self, code):
        self.program.write_text(f"#!{sys.executable} -S\n{_PRELUDE % str(self._record)}{code}\n")
        self.program.chmod(0o755)

    def says(self, text):
        self.runs(f"sys.stdout.buffer.write({text.encode()!r})")

    def claims(self, *claims):
        """Each claim is its kind, the quote to drop and the quote to keep."""
        found = [
            {"kind": kind, "why": "They differ", "drop": {"quote": drop}, "keep": {"quote": keep}}
            for kind, drop, keep in claims
        ]
        self.says(json.dumps({"claims": found}))

    def hangs(self):
        self.runs(_HANGS)

    @property
    def seen(self):
        """What it was given, or None if it has not run."""
        return json.loads(self._record.read_text()) if self._record.exists() else None

    @property
    def has_child(self):
        return self._child.is_symlink()

    def child_ends(self):
        """Wait for the child of a program that hangs to end, and return whether it has."""
        deadline = time.monotonic() + 10
        while _is_running(os.readlink(self._child)):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
        return True


def _is_running(process_id):
    command = ["ps", "-o", "stat=", "-p", process_id]
    state = subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
    return bool(state) and not state.startswith("Z")
