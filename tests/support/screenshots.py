"""Take the pictures in screenshots/, of the demo. Run by `make screenshots`."""

import asyncio
import itertools
import os
import re
import sys
import tempfile
from pathlib import Path
from unittest import mock

from memtui.curator.preferences import choose_theme
from memtui.demo.build import build_demo
from memtui.ui.app import MemtuiApp
from support.driver import until_idle

SIZE = (120, 34)
SHOTS = {
    "layers": ("dark", "tab G"),
    "queue": ("dark", "2"),
    "history": ("dark", "tab G d"),
    "inbox": ("dark", "3"),
    "incidents": ("dark", "4"),
    "health": ("dark", "5 j j j"),
    "budget": ("dark", "6"),
    "audit": ("dark", "7"),
    "brief": ("dark", "b"),
    **{f"theme-{name}": (name, "2") for name in ("light", "high-contrast", "colour-blind-safe")},
}


async def picture(root, keys):
    app = MemtuiApp(root)
    async with app.run_test(size=SIZE) as pilot:
        await until_idle(pilot)
        for key in keys.split():
            await pilot.press(key)
            await until_idle(pilot)
        # Without its web font, the picture loads nothing from elsewhere.
        return re.sub(r"(?s)\s*@font-face \{.*?\}", "", app.export_screenshot(simplify=True))


if __name__ == "__main__":
    folder, numbers = Path(sys.argv[1]), itertools.count(1)
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        own = {"HOME": home, "PATH": os.environ["PATH"], "MEMTUI_NOW": "2030-06-15T12:00Z"}
        with mock.patch.dict(os.environ, own, clear=True):
            Path(home, ".gitconfig").write_text(
                "[user]\nname = Dana Sample\nemail = dana@example.com\n[init]\ndefaultBranch = main\n"
            )
            with mock.patch("secrets.token_hex", lambda size: f"{next(numbers):0{2 * size}x}"):
                store = build_demo(Path(home, "sample-shop"))
            for name, (theme, keys) in SHOTS.items():
                choose_theme(theme)
                (folder / f"{name}.svg").write_text(asyncio.run(picture(store, keys)), "utf-8")
