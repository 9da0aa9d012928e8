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
_PATIENCE = 90


class Terminal:
    def __init__(self, command, env, size=(140, 40)):
        self.started, self._drawn = time.perf_counter(), b""
        self._pid, self._fd = pty.fork()
        if not self._pid:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
            os.execve(command[0], command, env | {"TERM": "xterm-256color", "COLORTERM": "truecolor"})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        os.close(self._fd)

    def until(self, pattern):
        """Seconds from the start, or the last key, until that has been drawn."""
        while not (found := re.search(pattern.encode(), _STYLE.sub(b"", self._drawn))):
            assert select.select([self._fd], [], [], _PATIENCE)[0], f"{pattern} was never drawn"
            self._drawn += os.read(self._fd, 1 << 20)
        self.found = found
        return time.perf_counter() - self.started

    def rest(self, quiet=0.15):
        while select.select([self._fd], [], [], quiet)[0]:
            os.read(self._fd, 1 << 20)
        return self

    def settle(self):
        """Until it has nothing left to do, on screen or off."""
        before = -1
        while self.cpu_seconds - before > 0.05:
            before = self.cpu_seconds
            self.pause(0.5)
        return self

    def pause(self, seconds):
        """Unlike `rest`, it does not wait for the drawing to stop."""
        end = time.perf_counter() + seconds
        while select.select([self._fd], [], [], max(0, end - time.perf_counter()))[0]:
            os.read(self._fd, 1 << 20)
        return self

    def press(self, key):
        self.started, self._drawn = time.perf_counter(), b""
        os.write(self._fd, key.encode())
        return self

    @property
    def cpu_seconds(self):
        ticks = Path(f"/proc/{self._pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    @property
    def peak_megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self._pid}/status").read_text())[1]) / 1024
