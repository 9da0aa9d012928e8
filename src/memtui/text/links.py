"""Find the links in a text, except those in code and in comments."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from urllib.parse import quote, unquote

from memtui.frozen import frozen
from memtui.text.blocks.tree import Kind, walk
from memtui.text.content import split_lines
from memtui.text.outline import shared_outline
from memtui.text.regex import Regex

# "<!-- a comment -->" within a paragraph, or "`inline code`". Each starts with a fixed character, for speed.
_COMMENT_OR_CODE = Regex(
    r"<!--(?:(?!\n\s*\n).){0,2000}?-->|`(?<!``)(`{0,2})(?!`)[^\n]{1,2000}?(?<!`)`\1(?!`)", re.DOTALL
)
_INLINE_LINK = Regex(
    # "[label]", which may wrap, and may hold one more pair of brackets
    r"\[(?P<label>(?:[^\[\]\\\n]|\\.|\n(?![ \t]*(?:\r?\n|[-*+] ))|\[[^\[\]\n]{0,100}\]){0,300}+)\]"
    # then "(<a file.md>)" or "(file.md)"
    r"\(\s?(?:<(?P<bracketed>[^<>\n]{1,300})>|(?P<target>(?:[^()\s]|\([^()\s]{0,50}\)){1,300}+))"
    # perhaps with a title: '(file.md "Title")'
    r"(?: [^)\n]{0,100})?\)"
    # or else a wiki link: "[[name]]" or "[[name|label]]"
    r"|\[\[(?P<wiki>[^\[\]|#\n]{1,200})[^\[\]|\n]{0,100}(?:\|(?P<alias>[^\[\]\n]{1,200}))?\]\]"
)
# Also the definition of a reference link: "[label]: file.md". This search is slower.
_LINK_OR_DEFINITION = Regex(
    _INLINE_LINK.pattern + r"|^ {0,3}\[(?P<reference>[^\[\]\n^]{1,200})\]: +(?P<defined>\S{1,300}\.md)\b",
    re.MULTILINE,
)
# The groups that hold a link's label and its target, by the last group that took part in the match
_GROUPS_BY_LAST: dict[str | None, tuple[str, str]] = {
    "target": ("label", "target"),
    "bracketed": ("label", "bracketed"),
    "wiki": ("wiki", "wiki"),
    "alias": ("alias", "wiki"),
    "defined": ("reference", "defined"),
}
# "https://example.com", "#section" or "//example.com"
_NOT_A_FILE = Regex(r"[A-Za-z][\w+.-]+:|#|//")
# "[label][name]", "[name][]" or "[name]"
_REFERENCE = Regex(r"(?<![\[\]])\[(?P<label>[^\[\]\n]{1,300})\](?:\[(?P<name>[^\[\]\n]{0,200})\])?(?![(:\]])")
_ANCHOR = Regex(r"#([^\s)>\]|]+)")
# '<a name="setup">' or '<h2 id="setup">'
_HTML_ANCHOR = Regex(r"""<\w[^<>\n]{0,200}?\s(?:id|name)=["']([^"'<>\n]{1,200})["']""")
_LONGEST_CACHED = 2000
_NOT_A_LINE_END = Regex(r"[^\r\n]")


@frozen(slots=True)
class Pointer:
    """A link in a text."""

    line: int
    """Counted from 0."""
    label: str
    target: str
    written: str
    """The whole link, as it is in the text."""
    is_wiki: bool = False
    start: int = 0
    """Where `written` starts in the text."""
    target_span: tuple[int, int] = (0, 0)
    """Where the file's name stands in the text, without any `#section`."""

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def anchor(self) -> str:
        """What follows the `#` after its target, or ""."""
        match = _ANCHOR.match(self.written, self.target_span[1] - self.start)
        return unquote(match[1], errors="surrogateescape") if match else ""

    def leading_to(self, target: str) -> str:
        """Return the link as it is written, but with another target."""
        start, end = (position - self.start for position in self.target_span)
        return self.written[:start] + target + self.written[end:]

    @property
    def is_definition(self) -> bool:
        """Whether it is the `[name]: file.md` of a reference link."""
        return self.written.lstrip().startswith(f"[{self.label}]: ")


def prose_of(content: str) -> str:
    """Return the text with its code and comments blanked. Every character keeps its position."""
    if "```" in content or "~~~" in content or "<!--" in content:
        lines = split_lines(content)
        for block in walk(shared_outline(content).blocks):
            is_whole_comment = block.kind is Kind.COMMENT and len(block.lines) > 1
            if block.kind is Kind.FENCE or is_whole_comment:
                lines[block.start : block.end] = map(_blanked, lines[block.start : block.end])
        content = "".join(lines)
    return inline_prose_of(content)


def inline_prose_of(paragraph: str) -> str:
    """Return a paragraph with its inline code and comments blanked."""
    if "`" not in paragraph and "<" not in paragraph:
        return paragraph
    return _COMMENT_OR_CODE.sub(lambda match: _blanked(match[0]), paragraph)


def _blanked(text: str) -> str:
    if "\n" not in text and "\r" not in text:
        return " " * len(text)
    return _NOT_A_LINE_END.sub(" ", text)


def links_in(content: str, also_in_code: bool = False) -> Iterator[Pointer]:
    """Return the links to files, and the wiki links. `also_in_code` takes those in comments too."""
    if "]" not in content or ("](" not in content and "[[" not in content and "]: " not in content):
        return iter(())
    if len(content) <= _LONGEST_CACHED:
        return iter(_cached_links(content, also_in_code))
    return _find_links(content, also_in_code)


@lru_cache(maxsize=8)  # a line of an index is asked for its links several times in a row
def _cached_links(content: str, also_in_code: bool) -> Sequence[Pointer]:
    return list(_find_links(content, also_in_code))


def _find_links(content: str, also_in_code: bool) -> Iterator[Pointer]:
    line = 0
    counted_to = 0
    prose = content if also_in_code else prose_of(content)
    pattern = _LINK_OR_DEFINITION if "]: " in prose else _INLINE_LINK
    for link in pattern.finditer(prose):
        line += content.count("\n", counted_to, link.start())
        counted_to = link.start()
        if pointer := _pointer(content, link, line):
            yield pointer


def _pointer(content: str, link: re.Match[str], line: int) -> Pointer | None:
    label_group, target_group = _GROUPS_BY_LAST[link.lastgroup]
    target = link[target_group]
    is_wiki = target_group == "wiki"
    if not is_wiki and _NOT_A_FILE.match(target):
        return None
    path = target if is_wiki else target.partition("#")[0].partition("?")[0]
    return Pointer(
        line,
        label=content[link.start(label_group) : link.end(label_group)],
        target=path.strip() if is_wiki else unquote(path, errors="surrogateescape"),
        written=content[link.start() : link.end()],
        is_wiki=is_wiki,
        start=link.start(),
        target_span=(link.start(target_group), link.start(target_group) + len(path)),
    )


def anchor_links_in(content: str) -> Iterator[Pointer]:
    """Yield the links to a place in the same file, such as `[a](#heading)`. Their target is empty."""
    if "](#" not in content:
        return
    for link in _INLINE_LINK.finditer(prose_of(content)):
        if (link["target"] or "").startswith("#"):
            yield Pointer(
                content.count("\n", 0, link.start()),
                label=content[slice(*link.span("label"))],
                target="",
                written=content[slice(*link.span())],
                start=link.start(),
                target_span=(link.start("target"), link.start("target")),
            )


def with_links_replaced(content: str, replacements: Iterable[tuple[Pointer, str]]) -> str:
    """Put a new text in the place of each of these links, which must not overlap."""
    for link, text in sorted(replacements, key=lambda pair: pair[0].start, reverse=True):
        if text != link.written:
            content = content[: link.start] + text + content[link.end :]
    return content


def with_references_inlined(content: str, is_wanted: Callable[[Pointer], bool]) -> tuple[str, list[int]]:
    """Turn `[label][name]` into `[label](file.md)` for the wanted definitions, and list those lines."""
    if "]: " not in content:
        return content, []
    definitions = [link for link in links_in(content) if link.is_definition and is_wanted(link)]
    targets = {link.label.casefold(): content[slice(*link.target_span)] for link in definitions}
    lines = []
    for use in reversed(list(_REFERENCE.finditer(prose_of(content)))):
        target = targets.get((use["name"] or use["label"]).casefold())
        if target:
            label = content[use.start("label") : use.end("label")]
            content = f"{content[: use.start()]}[{label}]({target}){content[use.end() :]}"
            lines.append(content.count("\n", 0, use.start()))
    return content, lines


@lru_cache(maxsize=2**12)
def wiki_name(name: str) -> str:
    """Return the form in which the names of a note are compared."""
    return name.casefold().removesuffix(".md").replace("_", "-").replace(" ", "-")


def heading_anchor(title: str) -> str:
    """Return what follows the `#` in a link to a heading, by GitHub's rule."""
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def has_anchor(content: str, anchor: str) -> bool:
    """Tell whether a link that ends in `#anchor` leads to a place in this text."""
    titles = (_INLINE_LINK.sub(r"\g<label>", heading.title) for heading in shared_outline(content).headings)
    return anchor.lower() in map(heading_anchor, titles) or anchor in _HTML_ANCHOR.findall(content)


def resolve_link(target: str, linking_file: str) -> str:
    """Return the store path that a link in `linking_file` leads to."""
    if target.startswith(("/", "~/")):
        return target.removeprefix("/")
    folder, slash, _ = linking_file.rpartition("/")
    return posixpath.normpath(folder + slash + target)


def relative_link(path: str, linking_file: str) -> str:
    """Return what a link in `linking_file` must say to lead to `path`. Letters stay as they are."""
    if _root_of(path) == _root_of(linking_file):
        folder = posixpath.dirname(linking_file)
        path = posixpath.relpath(posixpath.join("/", path), posixpath.join("/", folder))
    return re.sub(r"[^\w./~-]", lambda match: quote(match[0], errors="surrogateescape"), path)


def _root_of(path: str) -> str:
    """Return "~/" or "/" for a path outside the store, and "" for one inside it."""
    return next((root for root in ("~/", "/") if path.startswith(root)), "")
