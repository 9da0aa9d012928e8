"""Tell the files that only look like memory, so that the default check can pass over them."""

import posixpath
import re

from memtui.layouts.borrowed_folders import is_borrowed
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.text.regex import Regex

_TEMPLATE = Regex(r"_?template\.md|_example\.md", re.IGNORECASE)
_BACKUP_OR_ASSET = Regex(r"(?:^|[-_./])backups/|(?:^|/)skills/[^/]+/assets/")
_LONGEST_NOTE = 50_000


def is_sample_file(path: str) -> bool:
    """Tell whether a file is a blank form, or belongs to a fixture, an example or someone else's package.

    `tests/AGENTS.md` has rules for the project's own tests. `tests/fixtures/a/AGENTS.md` is test data.
    """
    if _TEMPLATE.fullmatch(posixpath.basename(path)):
        return True
    if _BACKUP_OR_ASSET.search(path) and not is_outside(path):
        return True
    if is_outside(path) or path.startswith("memory/"):
        return False
    # A tool's hidden folder belongs to the folder that holds it.
    folder = posixpath.dirname("/" + path).partition("/.")[0]
    return is_borrowed(posixpath.dirname(folder))


def is_dump(memory: Memory) -> bool:
    """Tell whether a note is so long that it must be a log or pasted output, which agents only search."""
    return len(memory.body) > _LONGEST_NOTE and not memory.loads_at_start and memory.layer is not Layer.POLICY
