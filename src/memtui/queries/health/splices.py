"""Report the entries that a union merge has spliced."""

import re
from collections.abc import Iterator

from memtui.model.finding import Finding
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.health_rule import HealthRule
from memtui.text.outline import outline_of_file
from memtui.text.regex import Regex
from memtui.text.union_merge import splices_in

_DATED_HEADING = Regex(r"^#.*\d{4}-\d\d-\d\d", re.MULTILINE)


def spliced_entries(check: CheckContext) -> Iterator[Finding]:
    for path, parsed_file in check.snapshot.parsed_files.items():
        memories = parsed_file.memories
        if not parsed_file.source or not memories or all(memory.is_archived for memory in memories):
            continue
        is_log = memories[0].kind == "log"
        if not (is_log or memories[0].is_entry) or not _DATED_HEADING.search(parsed_file.source.content):
            continue
        for line, problem in splices_in(outline_of_file(parsed_file.source.content)):
            message = f"{problem}. A union merge does that to two entries; give each its own lines"
            yield Finding("spliced-entry", path, line, message, cause=f"spliced entries in {path}")


RULES = [
    HealthRule(
        name="spliced-entry",
        order=112,
        why="The agent takes one author's words for another's, or gets a decision without its reason.",
        finder=spliced_entries,
    ),
]
