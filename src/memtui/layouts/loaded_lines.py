"""The lines of a file that reach an agent, if its tool drops the header and block comments."""

from memtui.text.content import split_lines
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline


def loaded_lines(content: str) -> list[tuple[int, str]]:
    """Return each line outside the header and block comments, with its number in the file."""
    body_start = read_header(content).body_start
    body = content[body_start:]
    fenced = Outline(body).fenced
    first_number = content.count("\n", 0, body_start) + 1
    lines = []
    in_comment = False
    for index, line in enumerate(split_lines(body)):
        opens_comment = index not in fenced and line[:8].lstrip(" ").startswith("<!--")
        if not in_comment and not opens_comment:
            lines.append((first_number + index, line))
            continue
        in_comment = "-->" not in line
        after_comment = line.rpartition("-->")[2]
        if not in_comment and after_comment.strip():
            lines.append((first_number + index, after_comment))
    return lines
