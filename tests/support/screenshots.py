"""Take the pictures of the demo in screenshots/. Run by `make screenshots`."""

import asyncio
import re
import sys
from pathlib import Path

from memtui.curator.preferences import choose_theme
from memtui.ui.app import MemtuiApp
from support.driver import until_idle
from support.sample import build_repeatable_demo, sample_home

_COLUMNS = 110
# The theme of each picture, its height, and the keys that lead to it.
SHOTS = {
    "layers": ("dark", 32, ""),
    "fit": ("dark", 17, "F j"),
    "queue": ("dark", 26, "2 j j"),
    "changes": ("dark", 24, "4 j j"),
    "history": ("dark", 28, "slash j i t t e r enter d"),
    "inbox": ("dark", 26, "3"),
    "health": ("dark", 28, "5 j j j"),
    "audit": ("dark", 22, "7 j j j j j"),
    **{f"theme-{name}": (name, 26, "2") for name in ("light", "high-contrast", "colour-blind-safe")},
}


async def take_picture(root, rows, keys):
    app = MemtuiApp(root)
    async with app.run_test(size=(_COLUMNS, rows)) as pilot:
        await until_idle(pilot)
        for key in keys.split():
            await pilot.press(key)
            await until_idle(pilot)
        # Without its web font, the picture loads nothing from elsewhere.
        return re.sub(r"(?s)\s*@font-face \{.*?\}", "", app.export_screenshot(simplify=True))


def main(folder):
    folder.mkdir(exist_ok=True)
    with sample_home() as home:
        root = build_repeatable_demo(home / "sample-shop")
        for name, (theme, rows, keys) in SHOTS.items():
            choose_theme(theme)
            svg = asyncio.run(take_picture(root, rows, keys))
            (folder / f"{name}.svg").write_text(svg, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
