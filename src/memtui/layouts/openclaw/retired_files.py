"""Find the files of a workspace that OpenClaw no longer reads."""

from collections.abc import Iterator

from memtui.model.finding import MISLOADED, Finding
from memtui.model.snapshot import StoreContext
from memtui.text.outline import Outline

RETIRED_FILES = {
    "TOOLS.md": "moves its text to the Tools section of AGENTS.md",
    "HEARTBEAT.md": "moves its text to OpenClaw's own heartbeat job",
}
"""For each file, what `openclaw doctor --fix` does with it."""
_INSTALLED_SECTIONS = {"what goes here", "examples", "why separate?", "related"}


def retired_files(context: StoreContext) -> Iterator[Finding]:
    for path, outcome in RETIRED_FILES.items():
        content = context.content(path) or ""
        if content.strip():
            yield Finding(
                MISLOADED,
                path,
                1,
                f"OpenClaw no longer loads this file; run `openclaw doctor --fix`, which {outcome}",
                cause="files that OpenClaw no longer loads",
                is_default=_has_own_text(content),
            )


def _has_own_text(content: str) -> bool:
    """Tell whether anyone has written in the file since OpenClaw installed it. If not, nothing is lost."""
    outline = Outline(content)
    sections = {heading.title.lower() for heading in outline.headings if heading.level > 1}
    if len(sections) > 1 and sections <= _INSTALLED_SECTIONS:
        return False
    return any(line.strip() and not line.startswith(("#", "```", "<!--")) for line in outline.lines)
