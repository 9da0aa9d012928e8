"""The rows of a search: each match, its matching line, and what superseded it."""

from functools import partial

from rich.text import Text

from memtui.model.layer import Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.search.matching_line import matching_line
from memtui.queries.search.ranking import Results
from memtui.text.search_words import word_spans
from memtui.ui.features.layers.rows import Row
from memtui.ui.styles import line, secret_mask
from memtui.ui.widgets.row_list import Group, Remark


def search_rows(snapshot: Snapshot, results: Results) -> list[Row | Group]:
    """Return the matches, best first. Below each is its matching line, and what superseded it."""
    drawn: dict[tuple[str, int, bool], Text] = {}

    def draw_match(memory: Memory, width: int) -> Text:
        key = (memory.ref, width, secret_mask.is_revealed)
        if key not in drawn:
            drawn[key] = _match_text(memory, results, width)
        return drawn[key]

    match = Remark(draw=draw_match)
    rows: list[Row | Group] = []
    for memory in results.memories:
        rows.append(memory)
        if results.terms:
            rows.append(match)
        if memory.status is Status.SUPERSEDED:
            rows += [
                Remark(draw=partial(_successor_text, name)) for name in _successor_names(snapshot, memory)
            ]
    return rows


def _match_text(memory: Memory, results: Results, width: int) -> Text:
    """Return the matching line with its words marked. If only the title matched, say where the memory is."""
    matching = matching_line(memory, results.terms, secret_mask)
    if not matching:
        return line(f"{memory.layer} {memory.workstream}", "faint")
    text = line(matching.excerpt(width), "muted")
    for start, end in word_spans(text.plain, matching.words):
        text.stylize("key", start, end)
    return text


def _successor_text(name: str, _memory: Memory, _width: int) -> Text:
    return line(f"→ {name}", "met")


def _successor_names(snapshot: Snapshot, memory: Memory) -> list[str]:
    lineage = lineage_of(snapshot)
    successors = lineage.latest(memory)
    if successors:
        return [successor.title for successor in successors]
    return [step.gap for step in lineage.after(memory)]
