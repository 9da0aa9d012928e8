"""Copy text to the clipboard. Not every terminal supports OSC 52, so a local program is tried as well."""

import shutil
import subprocess
from contextlib import suppress
from subprocess import DEVNULL
from typing import Any

from textual.app import App

_COMMANDS = (["pbcopy"], ["wl-copy"], ["xclip", "-selection", "clipboard"], ["clip.exe"])


def copy(app: App[Any], text: str) -> None:
    data = text.encode(errors="replace")
    app.copy_to_clipboard(data.decode())
    if app.is_headless:
        return
    for command in _COMMANDS:
        # One may be installed and still fail, as wl-copy does under X11.
        if shutil.which(command[0]):
            with suppress(OSError, subprocess.SubprocessError):
                subprocess.run(command, input=data, stdout=DEVNULL, stderr=DEVNULL, timeout=1, check=True)
                return
