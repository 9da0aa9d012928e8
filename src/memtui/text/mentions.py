"""Find every way in which a text names another Markdown file. An agent can follow any of them."""

import posixpath
import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from memtui.text.links import links_in, resolve_link, wiki_name
from memtui.text.regex import Regex

MARKDOWN_SUFFIXES = (".md", ".mdc", ".mdx")

_SUFFIX = Regex(r"\.md[cx]?(?![\w-])")
# It is matched against the text read backwards from the suffix, which is much quicker than a search.
_REVERSED_PATH = Regex(r"[\w./\\~+-]+")
_LONGEST_PATH = 300
# "`old-plan`", as an index names a note
_STEM_IN_CODE = Regex(r"`([^\W_]+(?:[-_][^\W_]+)+)`")
# "Read this when you cut a release: docs/releasing.md"
_SAYS_TO_READ = Regex(r"\bread\b.{0,200}\bwhen\b", re.IGNORECASE)


class Form(Enum):
    LINK = auto()
    WIKI = auto()
    NAME = auto()
    """A path or a file name in the text, in code, or after `@`."""


class Mention(NamedTuple):
    form: Form
    name: str
    paths: tuple[str, ...]
    """The store paths that it may mean, the likeliest first."""
    says_to_read: bool = False


class Mentions(NamedTuple):
    """All that a text names. The sets let a caller match them against a whole store at once."""

    each: tuple[Mention, ...]
    paths: frozenset[str]
    wiki_names: frozenset[str]
    only_named: tuple[Mention, ...]
    """Those that are in no link, and so may be only the end of a path."""
    to_read: tuple[Mention, ...]
    names: frozenset[str]
    """The name of each file that it may mean, as a wiki link would give it."""


_NO_MENTIONS = Mentions((), frozenset(), frozenset(), only_named=(), to_read=(), names=frozenset())


def mentions_in(content: str, path: str) -> Mentions:
    """Return what the text of the file `path` names."""
    if "]" not in content and "`" not in content and not _SUFFIX.search(content):
        return _NO_MENTIONS  # many notes name nothing, and would only push the others out of the cache
    return _find_mentions(content, path)


# The limit counts mentions, since each version of an index has hundreds. A key that held the text would keep
# every version of a large file in memory.
@cached(
    LRUCache(30_000, getsizeof=lambda mentions: len(mentions.each) + 10),
    key=lambda content, path: (path, len(content), hash(content)),
    lock=Lock(),
)
def _find_mentions(content: str, path: str) -> Mentions:
    mentions = tuple(dict.fromkeys([*_links(content, path), *_names(content, path)]))
    folder = path[: path.rfind("/") + 1]
    stems = [f"{folder}{stem}.md" for stem in _STEM_IN_CODE.findall(content)]
    if not mentions and not stems:
        return _NO_MENTIONS
    linked = {mention.paths for mention in mentions if mention.form is Form.LINK}
    paths = frozenset([*stems, *(named for mention in mentions for named in mention.paths)])
    return Mentions(
        mentions,
        paths=paths,
        names=frozenset(wiki_name(named.rpartition("/")[2]) for named in paths),
        wiki_names=frozenset(mention.name for mention in mentions if mention.form is Form.WIKI),
        only_named=tuple(
            mention for mention in mentions if mention.form is Form.NAME and mention.paths not in linked
        ),
        to_read=tuple(mention for mention in mentions if mention.says_to_read),
    )


def _links(content: str, path: str) -> Iterator[Mention]:
    for link in links_in(content, also_in_code=True):
        if link.is_wiki:
            file_name = link.target.removesuffix(".md") + ".md"
            yield Mention(Form.WIKI, wiki_name(posixpath.basename(link.target)), _paths_for(file_name, path))
        else:
            yield Mention(Form.LINK, link.target, _paths_for(link.target, path))


def _names(content: str, path: str) -> Iterator[Mention]:
    for suffix in _SUFFIX.finditer(content):
        before = content[max(0, suffix.start() - _LONGEST_PATH) : suffix.start()]
        stem = _REVERSED_PATH.match(before[::-1])
        if stem:
            # A backslash either escapes an underscore, or separates folders as on Windows.
            name = stem[0][::-1].replace("\\_", "_").replace("\\", "/") + suffix[0]
            line = before.rpartition("\n")[2] + content[suffix.end() : suffix.end() + 80].partition("\n")[0]
            says_to_read = "when" in line.lower() and _SAYS_TO_READ.search(line) is not None
            yield Mention(Form.NAME, name, _paths_for(name, path), says_to_read)


@lru_cache(maxsize=2**12)
def _paths_for(name: str, path: str) -> tuple[str, ...]:
    """Agents often write a path from the project's root, so that is tried too."""
    return tuple(dict.fromkeys([resolve_link(name, path), posixpath.normpath(name)]))
