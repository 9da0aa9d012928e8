"""Find the markers of generated regions that have lost their partner."""

import re
from collections.abc import Iterator

from memtui.model.finding import Finding
from memtui.model.snapshot import ParsedFile
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.health_rule import HealthRule
from memtui.queries.health.sample_files import is_dump
from memtui.text.blocks.markers import Side, marker_in
from memtui.text.blocks.tree import Kind
from memtui.text.display import quoted
from memtui.text.outline import outline_of_file
from memtui.text.regex import Regex

_MAY_HAVE_MARKER = Regex(r"^[ \t]*<", re.MULTILINE)
_END_OF_TOOL_CALL = Regex(r"</(?:\w+:)?(?:content|invoke|parameter|function_calls|file_text)>")


def lone_markers(check: CheckContext) -> Iterator[Finding]:
    for path, parsed_file in check.snapshot.parsed_files.items():
        content = parsed_file.source.content if parsed_file.source else ""
        if "<" not in content or not _MAY_HAVE_MARKER.search(content) or not _is_memory_in_use(parsed_file):
            continue
        outline = outline_of_file(content)
        for block in outline.blocks_of_kind(Kind.LONE_MARKER):
            yield _finding(path, block.start + 1, outline.lines[block.start].strip())


def _finding(path: str, number: int, line: str) -> Finding:
    if _END_OF_TOOL_CALL.fullmatch(line):
        message = f"{quoted(line)} is left over from the tool call that wrote this file; delete this line"
        return Finding("lone-marker", path, number, message, cause="tags left over from tool calls")
    return Finding("lone-marker", path, number, _message(line), cause=f"{quoted(line)} has no partner")


def _is_memory_in_use(parsed_file: ParsedFile) -> bool:
    if parsed_file.memories:
        return not all(memory.is_archived or is_dump(memory) for memory in parsed_file.memories)
    return not parsed_file.work_items and not parsed_file.proposals


def _message(line: str) -> str:
    marker = marker_in(line)
    if marker and marker.side is Side.CLOSES:
        problem = "ends a region that never starts; put the opening marker back above the generated text"
    else:
        problem = "starts a region that never ends; put the closing marker back below the generated text"
    return f"{quoted(line)} {problem}, or delete this line"


RULES = [
    HealthRule(
        name="lone-marker",
        order=115,
        why="The tool that writes the region may add a second copy, or overwrite text that is not its own.",
        finder=lone_markers,
    ),
]
