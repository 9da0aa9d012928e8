"""Write and find the line that stands in for text which was moved to a file of its own."""

import re

from memtui.text.blocks.tree import Block, Kind, blocks_around
from memtui.text.content import line_end, split_lines, with_lf, with_line_end
from memtui.text.display import one_line
from memtui.text.outline import Outline, outline_of_file
from memtui.text.passages import passages_of, words_of
from memtui.text.regex import Regex

# "Read when needed: `a.md`", or "Read this when you deploy: `a.md`", alone or after a title
_POINTER = Regex(r"(?:^|— )read (?:this )?when .*: `?[^`\n]+\.mdc?`?\s*$", re.IGNORECASE | re.MULTILINE)


def pointer_sentence(path: str, when: str = "") -> str:
    return f"Read {_occasion(when)}: `{path}`"


def titled_pointer(title: str, path: str, when: str = "") -> str:
    return f"{one_line(title)} — read {_occasion(when)}: {path}"


def _occasion(when: str) -> str:
    when = re.sub(r"^(?:read (?:this |it )?)?when ", "", one_line(when), flags=re.IGNORECASE).rstrip(".:")
    return f"this when {when}" if when else "when needed"


def has_pointer(text: str) -> bool:
    return _POINTER.search(text) is not None


def points_to(text: str, path: str) -> bool:
    """Tell whether a text has a pointer to this file, and so may repeat some of it."""
    # In a subfolder's file, the path starts from that folder.
    return any(name.endswith(path) or path.endswith(f"/{name}") for name in pointed_names(text))


def pointed_names(text: str) -> list[str]:
    """List the file of each pointer in a text, as it is written."""
    return [pointer[0].rpartition(": ")[2].strip().strip("`") for pointer in _POINTER.finditer(text)]


def with_text_back(content: str, line: int, text: str) -> tuple[str, int]:
    """Put `text` in place of the pointer on this line, and of all around it that only repeats `text`.

    Return the new content and the text's first line. Lines are counted from 0.
    """
    outline = outline_of_file(content)
    lines = range(line, line + 1)
    words = words_of(text)
    for block in reversed(blocks_around(outline.blocks, line, line + 1)):
        is_own_heading = block.kind is Kind.SECTION and block.start == line
        if is_own_heading or block.kind is Kind.REGION or not _only_repeats(content, block, line, words):
            break
        if block.kind is Kind.SECTION and not _starts_with_heading(text, block.title):
            break
        lines = block.lines
    around = [block for block in blocks_around(outline.blocks, line, line + 1) if block.kind is Kind.SECTION]
    if around and around[-1].start < lines.start and _starts_with_heading(text, around[-1].title):
        text = text.lstrip().partition("\n")[2]  # only a part of the section had left, and its heading stayed
    old_lines = split_lines(content)
    end = line_end(content)
    new_text = with_line_end(with_lf(text).strip("\n") + "\n", end)
    return "".join([*old_lines[: lines.start], new_text, *old_lines[lines.stop :]]), lines.start


def _starts_with_heading(text: str, title: str) -> bool:
    heading = Outline(text).title_heading()
    return heading is not None and words_of(heading.title) == words_of(title)


def _only_repeats(content: str, block: Block, pointer_line: int, words: str) -> bool:
    """Tell whether every sentence of a block is among these words, apart from the pointer."""
    pointer = words_of(outline_of_file(content).lines[pointer_line])
    passages = [passage for passage in passages_of(content) if passage.start in block.lines]
    keys = [sentence.key for passage in passages for sentence in passage.sentences]
    return all(key in words or key in pointer for key in keys)
