"""Find the two ways of naming a file that are not Markdown links: `@imports`, and paths in code spans."""

from collections.abc import Iterator

from memtui.text.links import Pointer, inline_prose_of
from memtui.text.regex import Regex

# "@docs/style.md", but not the end of an email address
_IMPORT = Regex(r"(?<!\S)@(?P<path>(?:\\ |[^\s#`])+\.\w+)")
# "`docs/style.md`"
_PATH_IN_CODE = Regex(r"(?<!`)`(?P<path>[^`\s]{1,300}\.\w+)`(?!`)")


def imports_in(paragraph: str) -> Iterator[Pointer]:
    return _pointers(_IMPORT, inline_prose_of(paragraph))


def paths_in_code(paragraph: str) -> Iterator[Pointer]:
    return _pointers(_PATH_IN_CODE, paragraph)


def _pointers(pattern: Regex, text: str) -> Iterator[Pointer]:
    for match in pattern.finditer(text):
        yield Pointer(
            line=text.count("\n", 0, match.start()),
            label="",
            target=match["path"].replace("\\ ", " "),
            written=match[0],
            start=match.start(),
            target_span=match.span("path"),
        )
