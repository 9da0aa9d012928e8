"""How Gemini CLI finds a file's imports, a project's memory folder, and whether a folder is trusted."""

import posixpath
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from memtui.layouts.imports import ImportName
from memtui.model.machine import is_within
from memtui.text.regex import Regex

# The name runs to the next space, so a full stop after it is part of it.
_IMPORT = Regex(r"(?<![^ \t\r\n])@([A-Za-z./][^ \t\r\n]*)")
# Anything between two equal runs of backticks is code, even across paragraphs.
_CODE = Regex(r"(`+).*?\1", re.DOTALL)


@lru_cache(maxsize=256)
def imports_in(content: str) -> list[ImportName]:
    imports = list(_IMPORT.finditer(content))
    code = [range(*match.span()) for match in _CODE.finditer(content)] if imports else []
    return [
        ImportName(content.count("\n", 0, match.start()) + 1, match[1])
        for match in imports
        if not any(match.start() in span for span in code)
    ]


def project_slug(folder: str, slugs: Any) -> str:
    """Return a working folder's name under `tmp/`, as `projects.json` has it or as Gemini will choose it."""
    known = slugs if isinstance(slugs, dict) else {}
    slug = known.get(folder)
    if isinstance(slug, str) and re.fullmatch(r"[a-z0-9-]+", slug):
        return slug
    base = re.sub(r"[^a-z0-9]+", "-", posixpath.basename(folder).lower()).strip("-") or "project"
    slug, number = base, 0
    while slug in known.values():
        number += 1
        slug = f"{base}-{number}"
    return slug


def is_untrusted(folder: str, levels: Mapping[str, Any]) -> bool:
    """Tell whether the longest rule of `trustedFolders.json` that covers the folder refuses it."""
    for path in sorted(levels, key=len, reverse=True):
        covered = posixpath.dirname(path) if levels[path] == "TRUST_PARENT" else path
        if is_within(folder, covered):
            return bool(levels[path] == "DO_NOT_TRUST")
    return False
