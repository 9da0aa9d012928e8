"""Run a program once, in an empty folder, with limits on its time and its output."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Event, Thread
from typing import IO, NamedTuple

MOST_BYTES = 4_000_000
_CHUNK = 65_536
_SECONDS_BETWEEN_LOOKS = 0.05


class Ending(Enum):
    EXITED = auto()
    CANCELLED = auto()
    TIMED_OUT = auto()
    TOO_MUCH_OUTPUT = auto()


class Finished(NamedTuple):
    ending: Ending
    status: int
    output: bytes
    errors: bytes


def search_path() -> str:
    """Return PATH without its empty and relative entries, which could lead into a repository."""
    return os.pathsep.join(folder for folder in os.get_exec_path() if os.path.isabs(folder))


def find_program(name: str) -> str:
    """Return the full path of a program that is named by its full path or is on PATH, or else ""."""
    found = shutil.which(name, path=search_path()) or ""
    return found if os.path.isabs(found) else ""


def run_once(
    command: Sequence[str],
    stdin: bytes,
    variables: Mapping[str, str],
    files: Mapping[str, str],
    seconds: float,
    cancel: Event,
) -> Finished:
    """Run it in a new folder that has only `files`. Whatever it starts ends with it. May raise OSError."""
    with (
        TemporaryDirectory(prefix="memtui-draft-", ignore_cleanup_errors=True) as folder,
        TemporaryFile() as input_file,
    ):
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content.encode())
        input_file.write(stdin)
        input_file.seek(0)
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**variables, "PATH": search_path(), "PWD": folder, "OLDPWD": folder},
            stdin=input_file,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # so that it cannot use the terminal, and can be killed as a group
        )
        try:
            output, errors = _Reader(process.stdout), _Reader(process.stderr)
            ending = _wait(process, output, seconds, cancel)
        finally:
            _kill_group(process)
        for reader in (output, errors):
            reader.join(timeout=1)  # a child that has left the group may keep the pipe open
        if output.is_full:
            ending = Ending.TOO_MUCH_OUTPUT
        return Finished(ending, process.returncode, bytes(output.data), bytes(errors.data))


class _Reader(Thread):
    """Reads a pipe to its end, and keeps no more than the last MOST_BYTES."""

    def __init__(self, pipe: IO[bytes] | None) -> None:
        super().__init__(name="program-output", daemon=True)
        assert pipe
        self._pipe = pipe
        self.data = bytearray()
        self.is_full = False
        self.start()

    def run(self) -> None:
        with self._pipe:
            while chunk := os.read(self._pipe.fileno(), _CHUNK):
                self.data += chunk
                if len(self.data) > MOST_BYTES:
                    self.is_full = True
                    del self.data[:-MOST_BYTES]


def _wait(process: subprocess.Popen[bytes], output: _Reader, seconds: float, cancel: Event) -> Ending:
    deadline = time.monotonic() + seconds
    while not cancel.is_set():
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_BETWEEN_LOOKS)
            return Ending.EXITED
        if output.is_full:
            return Ending.TOO_MUCH_OUTPUT
        if time.monotonic() > deadline:
            return Ending.TIMED_OUT
    return Ending.CANCELLED


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
