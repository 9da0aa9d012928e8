"""Tell which of some files a link leads to, and find the lines that may hold such a link without parsing."""

import posixpath
from collections.abc import Iterable, Mapping
from functools import cached_property
from urllib.parse import unquote

from memtui.text.content import positions_of
from memtui.text.links import Pointer, resolve_link, wiki_name
from memtui.text.regex import Regex

# "%20" or "%C3%A9", but never an encoded line end
_ENCODED = Regex(r"%[2-9A-Fa-f][0-9A-Fa-f](?:%[2-9A-Fa-f][0-9A-Fa-f])*")
_WIKI_TARGET = Regex(r"\[\[([^\[\]|#\n]{1,200})")
_FEW_FILES = 20


class LinkTargets:
    """Some files, each with the other names by which a wiki link may call it."""

    def __init__(self, aliases_by_path: Mapping[str, Iterable[str]]) -> None:
        self._paths = set(aliases_by_path)
        self._path_by_name: dict[str, str] = {}
        for path, aliases in aliases_by_path.items():
            for alias in aliases:
                self._path_by_name[wiki_name(alias)] = path
        # A file's own name comes before another file's alias.
        for path in aliases_by_path:
            self._path_by_name[wiki_name(path.rpartition("/")[2])] = path

    @cached_property
    def _search_words(self) -> set[str]:
        """The names of the files, or only their extensions if there are many."""
        names = {posixpath.basename(path) for path in self._paths}
        if len(names) > _FEW_FILES:
            return {posixpath.splitext(name)[1] or name for name in names}
        return names

    def path_of(self, link: Pointer, linking_file: str = "") -> str:
        """Return the file that a link leads to, or "" if it is none of these."""
        if link.is_wiki:
            return self._path_by_name.get(wiki_name(posixpath.basename(link.target)), "")
        path = resolve_link(link.target, linking_file)
        return path if path in self._paths else ""

    def lines_naming(self, content: str) -> list[int]:
        """List the lines, counted from 0, that may name one of the files. No other line does."""
        if not self._paths:
            return []
        if "%" in content:
            content = _ENCODED.sub(lambda match: unquote(match[0], errors="surrogateescape"), content)
        lines = []
        line = 0
        counted_to = 0
        for position in self._positions_in(content):
            line += content.count("\n", counted_to, position)
            counted_to = position
            lines.append(line)
        return lines

    def _positions_in(self, content: str) -> list[int]:
        positions: list[int] = []
        for word in self._search_words:
            positions += positions_of(word, content)
        for match in _WIKI_TARGET.finditer(content) if "[" in content else ():
            if wiki_name(match[1].rpartition("/")[2]) in self._path_by_name:
                positions.append(match.start())
        return sorted(positions)
