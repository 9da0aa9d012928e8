"""Copy text. Not every terminal honours OSC 52, so a local tool is tried as well."""

import shutil
import subprocess
from contextlib import suppress
from typing import Any

from textual.app import App

_TOOLS = (["pbcopy"], ["wl-copy"], ["xclip", "-selection", "clipboard"], ["clip.exe"])


def copy(app: App[Any], text: str) -> None:
    data = text.encode(errors="replace")
    app.copy_to_clipboard(data.decode())
    if not app.is_headless and (tool := next((tool for tool in _TOOLS if shutil.which(tool[0])), None)):
        with suppress(OSError, subprocess.TimeoutExpired):
            quiet = subprocess.DEVNULL
            subprocess.run(tool, input=data, stdout=quiet, stderr=quiet, timeout=1, check=False)
