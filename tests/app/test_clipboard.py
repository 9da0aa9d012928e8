"""Copying also goes through a local program, for terminals that lack OSC 52."""

import sys
from types import SimpleNamespace

import pytest

from memtui.ui import clipboard


@pytest.mark.skipif(sys.platform == "win32", reason="the programs are shell scripts")
def test_a_program_that_fails_gives_way_to_the_next(tmp_path, monkeypatch):
    scripts = {"wl-copy": "exit 1", "xclip": '/bin/cat > "$0.text"', "clip.exe": '/bin/cat > "$0.text"'}
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    sent_to_terminal = []

    clipboard.copy(SimpleNamespace(is_headless=False, copy_to_clipboard=sent_to_terminal.append), "café")

    assert sent_to_terminal == ["café"]
    assert (tmp_path / "xclip.text").read_text(encoding="utf-8") == "café"
    assert not (tmp_path / "clip.exe.text").exists()
