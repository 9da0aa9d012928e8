"""Which files release 5b53baa watched for changes. It describes the past, so add no new layout here."""

from collections.abc import Collection

from memtui.model.approvals import TextKind, kind_of
from memtui.model.layer import Load
from memtui.model.memory import Memory
from memtui.text.regex import Regex

_LAYOUTS = ("native", "squad", "globs", "on-demand")
_FILES = Regex(
    r"(\.claude/)?CLAUDE\.md|\.claude/rules/.+\.md|AGENTS(\.override)?\.md|SOUL\.md"
    r"|\.cursorrules|\.cursor/rules/.+\.mdc|\.clinerules(/.+\.md)?"
    r"|(adr|docs?/(adrs?|(architecture/)?decisions))/(.+/)?(?i:adr[-_]?)?\d+[-_][^/]+\.md"
)
_NESTED_FILES = Regex(r"(?:[^./][^/]*/){1,4}(CLAUDE\.md|AGENTS\.md)")
_SKIPPED_FOLDERS = {"node_modules", "vendor", "venv", "target", "dist", "build", "third_party"}


def was_watched(memory: Memory, approved_paths: Collection[str]) -> bool:
    """Tell whether that release surely watched the memory's file, given the files that it approved."""
    is_own_settings = kind_of(memory) is TextKind.OWN_SETTINGS
    if is_own_settings or memory.path in approved_paths or memory.layout in _LAYOUTS:
        return True
    if not memory.layout or memory.load is Load.NEVER:
        return False
    nested = _NESTED_FILES.fullmatch(memory.path)
    if nested:  # it looked in subfolders only if the root had such a file
        return nested[1] in approved_paths and _SKIPPED_FOLDERS.isdisjoint(memory.path.split("/"))
    return _FILES.fullmatch(memory.path) is not None
