"""Run a program in a real pty, and time what it draws."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import termios
import time
from pathlib import Path

_STYLE = re.compile(rb"\x1b\[[0-9;]*m")
_TIMEOUT_SECONDS = 90
_READ_SIZE = 1 << 20


class Terminal:
    def __init__(self, command, env, columns=140, rows=40):
        self.match = None
        """What the last `wait_for` matched."""
        self._restart_clock()
        self._pid, self._fd = pty.fork()
        if self._pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
            os.execve(command[0], command, env | {"TERM": "xterm-256color", "COLORTERM": "truecolor"})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        os.close(self._fd)

    def _restart_clock(self):
        self._started = time.perf_counter()
        self._drawn = b""

    def _has_output(self, timeout):
        readable, _, _ = select.select([self._fd], [], [], timeout)
        return bool(readable)

    def _read(self):
        self._drawn += os.read(self._fd, _READ_SIZE)

    @property
    def drawn(self):
        """What was drawn since the last key, with no colours."""
        return _STYLE.sub(b"", self._drawn).decode(errors="replace")

    def press(self, keys):
        self._restart_clock()
        os.write(self._fd, keys.encode())

    def wait_for(self, pattern):
        """Wait until the pattern is drawn. Return the seconds since the last key, or since the start."""
        deadline = time.perf_counter() + _TIMEOUT_SECONDS
        while True:
            self.match = re.search(pattern, self.drawn)
            if self.match:
                return time.perf_counter() - self._started
            assert self._has_output(max(0, deadline - time.perf_counter())), f"{pattern} was never drawn"
            self._read()

    def time_key(self, key, pattern):
        """Press a key, and return the seconds until the pattern is drawn."""
        self.press(key)
        return self.wait_for(pattern)

    def wait_until_quiet(self, seconds=0.15):
        """Wait until nothing has been drawn for that long."""
        while self._has_output(seconds):
            self._read()

    def wait_until_idle(self):
        """Wait until the program has stopped using the CPU."""
        before = -1
        while self.cpu_seconds - before > 0.05:
            before = self.cpu_seconds
            self.sleep(0.5)

    def sleep(self, seconds):
        """Let that much time pass, and discard what is drawn meanwhile."""
        end = time.perf_counter() + seconds
        while self._has_output(max(0, end - time.perf_counter())):
            os.read(self._fd, _READ_SIZE)

    @property
    def cpu_seconds(self):
        fields_after_name = Path(f"/proc/{self._pid}/stat").read_text().rpartition(")")[2].split()
        user_ticks, system_ticks = fields_after_name[11:13]
        return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")

    @property
    def megabytes_read(self):
        counters = Path(f"/proc/{self._pid}/io").read_text()
        return int(re.search(r"rchar: (\d+)", counters)[1]) / 1_000_000

    @property
    def peak_megabytes(self):
        status = Path(f"/proc/{self._pid}/status").read_text()
        kilobytes = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
        return kilobytes / 1024
