"""The rows of a search: each match, its matching line, and what superseded it."""

from functools import cache, partial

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

    @cache
    def draw_match(position: int, width: int, _is_revealed: bool) -> Text:
        return _match_text(results.memories[position], results, width)

    def draw(position: int, width: int) -> Text:
        return draw_match(position, width, secret_mask.is_revealed)

    rows: list[Row | Group] = []
    for position, memory in enumerate(results.memories):
        rows.append(memory)
        if results.terms:
            rows.append(Remark(draw=partial(draw, position)))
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


def _successor_text(name: str, _width: int) -> Text:
    return line(f"→ {name}", "met")


def _successor_names(snapshot: Snapshot, memory: Memory) -> list[str]:
    lineage = lineage_of(snapshot)
    successors = lineage.latest(memory)
    if successors:
        return [successor.title for successor in successors]
    return [step.gap for step in lineage.after(memory)]
