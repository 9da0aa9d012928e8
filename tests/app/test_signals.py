"""A signal ends the app in good order. These run it in a real pty."""

import os
import re
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

termios = pytest.importorskip("termios")

_TIMEOUT = 30
_MODES_LEFT = {"1049": "l", "25": "h", "1000": "l", "1003": "l"}
"""No alternate screen, a cursor, and no mouse reports."""

_SIGNAL_IN_A_WRITE = """
import os, signal
from memtui.store.writing.writer import Writer
apply = Writer.apply
def signalled(*arguments):
    os.kill(os.getpid(), signal.SIGTERM)
    return apply(*arguments)
Writer.apply = signalled
"""


class Session:
    def __init__(self, root, prelude):
        self.master, self.slave = os.openpty()
        termios.tcsetwinsize(self.slave, (24, 80))
        self.settings, self.output = termios.tcgetattr(self.slave), ""
        self.process = subprocess.Popen(
            [sys.executable, "-c", f"{prelude}\nfrom memtui.cli.main import main\nmain()"],
            cwd=root,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            start_new_session=True,
        )

    def read(self):
        is_ready = select.select([self.master], [], [], 0.05)[0]
        if is_ready:
            self.output += os.read(self.master, 1 << 16).decode(errors="replace")
        return is_ready

    def until(self, text, pressing=""):
        """Wait for the text. Press the key again after each quiet half second, as it may come too early."""
        deadline, quiet = time.monotonic() + _TIMEOUT, 10
        while text not in self.output:
            assert time.monotonic() < deadline, f"{text!r} never appeared"
            if pressing and quiet >= 10:
                os.write(self.master, pressing.encode())
                quiet = 0
            quiet = 0 if self.read() else quiet + 1
        return self

    def ends_well(self, number):
        deadline = time.monotonic() + _TIMEOUT
        while self.process.poll() is None:
            assert time.monotonic() < deadline, "it never ended"
            self.read()
        while self.read():
            pass
        modes = dict(re.findall(r"\x1b\[\?(\d+)([hl])", self.output))
        assert {mode: modes[mode] for mode in _MODES_LEFT} == _MODES_LEFT
        assert termios.tcgetattr(self.slave) == self.settings
        assert "Traceback" not in self.output
        assert self.process.returncode == 128 + number

    def stop(self, number):
        self.process.send_signal(number)
        self.ends_well(number)

    def hang_up(self):
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self.master)

    @property
    def draft(self):
        return Path(re.search(r"Your text is kept in this file:\s+(\S+)", self.output)[1]).read_text()


@pytest.fixture
def start(squad, monkeypatch):
    monkeypatch.setenv("TMPDIR", os.environ["HOME"])
    sessions = []

    def run(prelude=""):
        sessions.append(Session(squad.root, prelude))
        return sessions[-1]

    yield run
    for session in sessions:
        session.process.kill()
        session.process.wait()
        os.close(session.master)
        os.close(session.slave)


@pytest.mark.parametrize(
    ("number", "moment"), [(signal.SIGTERM, "Queue"), (signal.SIGHUP, "Reading"), (signal.SIGINT, "?1049h")]
)
def test_a_signal_restores_the_terminal(start, number, moment):
    start().until(moment).stop(number)


def test_a_write_that_has_begun_is_finished(start, squad):
    session = start(_SIGNAL_IN_A_WRITE).until("Queue").until("provenance", pressing="2")
    session.until("?1049l", pressing="a").ends_well(signal.SIGTERM)
    assert [entry["action"] for entry in squad.ask("log")] == ["approve"]
    assert squad.ask("queue") == []


def test_an_open_editor_is_stopped_and_its_saved_text_kept(start, squad, tmp_path, monkeypatch):
    editor = tmp_path / "editor.sh"
    editor.write_text('echo "Half a thought" >> "$1"\nstty raw -echo\necho editing\nexec sleep 60\n')
    monkeypatch.setenv("EDITOR", f"sh {editor}")
    session = start().until("Queue").until("editing", pressing="\te")
    session.stop(signal.SIGTERM)
    assert "Half a thought" in session.draft
    assert squad.ask("log") == []


def test_ctrl_c_in_an_editor_returns_to_the_app(start, tmp_path, monkeypatch):
    editor = tmp_path / "editor.sh"
    editor.write_text("echo editing\nexec sleep 60\n")
    monkeypatch.setenv("EDITOR", f"sh {editor}")
    session = start().until("Queue").until("editing", pressing="\te")
    session.process.send_signal(signal.SIGINT)
    session.until("was stopped").stop(signal.SIGTERM)


def test_in_an_editors_terminal_the_app_asks_once_and_records_it(start, squad, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    session = start().until("Are you a person?").until("Queue", pressing="y\n")
    session.until("provenance", pressing="2").until("undoes it", pressing="a").stop(signal.SIGTERM)
    assert "CLAUDECODE" in squad.ask("log")[0]["confirmed"]


def test_the_text_in_the_built_in_editor_is_kept(start):
    session = start().until("Queue").until("ctrl+s", pressing="\te").until("Musing", pressing="Musing")
    session.stop(signal.SIGTERM)
    assert "Musing" in session.draft


def test_it_ends_when_the_terminal_has_closed(start):
    session = start().until("Queue")
    session.hang_up()
    session.process.send_signal(signal.SIGHUP)
    assert session.process.wait(_TIMEOUT) == 128 + signal.SIGHUP
