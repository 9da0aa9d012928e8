"""Three-way line merges: join two edits of one text, or take an earlier edit out of a later one.

Line ends make no difference here, and every result has LF.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from memtui.errors import Conflict
from memtui.frozen import frozen
from memtui.text.content import bare_lines, with_lf
from memtui.text.diff import changed_runs
from memtui.text.display import quoted
from memtui.text.regex import Regex

# What comes before a heading's words, such as "### 2030-01-31: ". It differs from one layout to the next.
_HEADING_START = Regex(r"#+ +(\d{4}-\d\d-\d\d\S* +)?")


@frozen
class _LineChange:
    """One line that was removed, added or replaced. An index is where the line is, or would be."""

    old_index: int
    new_index: int
    removed: str | None
    added: str | None


def merge(base: str, mine: str, theirs: str) -> str:
    """Make both edits of `base`. Raises Conflict if they change one line in different ways.

    Lines that both add at one place are all kept, with mine first.
    """
    lines = bare_lines(base)
    my_lines, my_additions = _edit_of(lines, bare_lines(mine))
    their_lines, their_additions = _edit_of(lines, bare_lines(theirs))
    clashes = [index for index, line in my_lines.items() if their_lines.get(index, line) != line]
    clashes += _added_inside(my_additions, their_lines, their_additions)
    clashes += _added_inside(their_additions, my_lines, my_additions)
    if clashes:
        index = min(clashes)
        raise Conflict(f"both edits change {quoted(lines[index], 60)} (line {index + 1} in the editor)")

    replacements = my_lines | their_lines
    merged: list[str] = []
    for index in range(len(lines) + 1):
        merged += _both(my_additions.get(index, []), their_additions.get(index, []))
        if index < len(lines):
            line = replacements.get(index, lines[index])
            if line is not None:
                merged.append(line)
    has_last_line_end = mine.endswith("\n") or theirs.endswith("\n")
    return "\n".join(merged) + ("\n" if has_last_line_end else "")


def merge_words(base: str, mine: str, theirs: str) -> str:
    """Do for one line what `merge` does, word by word. An unwrapped paragraph is a single line."""
    return merge(*(line.replace(" ", "\n") for line in (base, mine, theirs))).replace("\n", " ")


def changed_lines(old: str, new: str) -> list[str]:
    """List the lines that were removed and added, each behind a - or a +. Blank lines are left out."""
    listed: list[str] = []
    for run in _runs(bare_lines(old), bare_lines(new)):
        listed += [f"- {change.removed}" for change in run if change.removed]
        listed += [f"+ {change.added}" for change in run if change.added]
    return listed


def added_wording(old: str, new: str) -> set[str]:
    """Return the lines that only `new` has, in a form that is the same in every layout."""
    return _wordings(new) - _wordings(old)


def take_back(original: str, changed: str, edited: Sequence[str]) -> list[str]:
    """Return the `edited` texts as they would be if `original` had never become `changed`.

    They were made from `changed`; there are several if it was split. A changed line that they have
    rewritten or dropped is left as they have it.
    """
    middle = bare_lines(changed)
    parts = [bare_lines(text) for text in edited]
    final = [line for part in parts for line in part]
    places = _places(middle, final)
    new_lines = {_wording(final[index]) for index in range(len(final)) if index not in places.kept_at}
    above: list[list[str]] = [[] for _ in final]
    result = [[line] for line in final]

    for run in _runs(bare_lines(original), middle):
        for change in run:
            place = places.rewritten.get(change.new_index)
            if change.removed and change.added and place is not None and change.new_index not in places.kept:
                result[place][0] = _take_back_words(change.removed, change.added, final[place])
        pending = [change for change in run if _still_stands(change, places, new_lines)]
        if _has_words(run) and not _has_words(pending):
            continue  # all that is left of it is the blank lines around it
        for change in pending:
            if change.added is not None:
                place = places.kept[change.new_index]
                result[place][:1] = _restored_line(change, final[place])
            elif change.removed is not None and final:
                neighbour = places.nearest_above(change.new_index)
                target = above[0] if neighbour is None else result[neighbour]
                target.append(change.removed)

    texts = []
    start = 0
    for text, part in zip(edited, parts, strict=True):
        lines = [line for index in range(start, start + len(part)) for line in above[index] + result[index]]
        texts.append(_with_ending_of(with_lf(text), lines))
        start += len(part)
    return texts


def _take_back_words(original: str, changed: str, edited: str) -> str:
    """Do for one line what `take_back` does."""
    try:
        return merge_words(changed, edited, original)
    except Conflict:  # the very words were rewritten
        return edited


@frozen
class _Places:
    """Where the lines of a text are after an edit, by index."""

    kept: dict[int, int]
    kept_at: set[int]
    rewritten: dict[int, int]

    def nearest_above(self, index: int) -> int | None:
        for earlier in reversed(range(index)):
            place = self.kept.get(earlier, self.rewritten.get(earlier))
            if place is not None:
                return place
        return None


def _places(old: Sequence[str], new: Sequence[str]) -> _Places:
    old_wording = [_wording(line) for line in old]
    new_wording = [_wording(line) for line in new]
    changes = [change for run in _runs(old_wording, new_wording) for change in run]
    gone = {change.old_index for change in changes if change.removed is not None}
    fresh = {change.new_index for change in changes if change.added is not None}
    old_indexes = [index for index in range(len(old)) if index not in gone]
    new_indexes = [index for index in range(len(new)) if index not in fresh]
    kept = dict(zip(old_indexes, new_indexes, strict=True))

    # A line that was only moved is still the same line.
    unclaimed = defaultdict(list)
    for index in sorted(fresh):
        unclaimed[new_wording[index]].append(index)
    for index in sorted(gone):
        if old_wording[index] and unclaimed[old_wording[index]]:
            kept[index] = unclaimed[old_wording[index]].pop(0)

    rewritten = {
        change.old_index: change.new_index
        for change in changes
        if change.removed is not None and change.added is not None
    }
    return _Places(kept, set(kept.values()), rewritten)


def _still_stands(change: _LineChange, places: _Places, new_lines: set[str]) -> bool:
    """Tell whether a later edit has left this change as it was."""
    if change.added is not None:
        return change.new_index in places.kept
    return not change.removed or _wording(change.removed) not in new_lines


def _restored_line(change: _LineChange, present: str) -> list[str]:
    """Return what stood in place of a line. A heading keeps the level that it has been given since."""
    if change.removed is None:
        return []
    old_start, present_start = _HEADING_START.match(change.removed), _HEADING_START.match(present)
    if old_start and present_start and present != change.added:
        return [present_start[0] + change.removed[old_start.end() :]]
    return [change.removed]


def _has_words(changes: Sequence[_LineChange]) -> bool:
    return any((change.removed or "").strip() or (change.added or "").strip() for change in changes)


def _with_ending_of(model: str, lines: Sequence[str]) -> str:
    ending = model[len(model.rstrip("\n")) :]
    return "\n".join(lines).rstrip("\n") + ending


def _wording(line: str) -> str:
    heading = _HEADING_START.match(line)
    return line[heading.end() :].strip() if heading else line.strip()


def _wordings(text: str) -> set[str]:
    return {_wording(line) for line in bare_lines(text) if line.strip("-*_ \t")}


def _edit_of(old: Sequence[str], new: Sequence[str]) -> tuple[dict[int, str | None], dict[int, list[str]]]:
    """Return, by index in `old`, what each changed line became and the lines that were added above it."""
    replacements: dict[int, str | None] = {}
    additions: dict[int, list[str]] = {}
    for run in _runs(old, new):
        for change in run:
            if change.removed is not None:
                replacements[change.old_index] = change.added
            elif change.added is not None:
                additions.setdefault(change.old_index, []).append(change.added)
    return replacements, additions


def _added_inside(
    additions: dict[int, list[str]],
    other_lines: dict[int, str | None],
    other_additions: dict[int, list[str]],
) -> list[int]:
    """Find where one edit adds lines in the middle of a passage that the other has rewritten."""
    return [
        index
        for index, lines in additions.items()
        if index - 1 in other_lines and index in other_lines and other_additions.get(index) != lines
    ]


def _both(mine: list[str], theirs: list[str]) -> list[str]:
    if mine[: len(theirs)] == theirs:
        return mine
    if theirs[: len(mine)] == mine:
        return theirs
    return mine + theirs


def _runs(old: Sequence[str], new: Sequence[str]) -> list[list[_LineChange]]:
    """Find each unbroken run of changes, line by line."""
    spans: list[tuple[range, range]] = []
    for old_start, old_end, new_start, new_end in changed_runs(old, new):
        if spans and spans[-1][0].stop == old_start:  # a removal and an addition that touch
            earlier_old, earlier_new = spans.pop()
            old_start, new_start = earlier_old.start, earlier_new.start
        spans.append((range(old_start, old_end), range(new_start, new_end)))
    return [list(_line_changes(old, new, old_span, new_span)) for old_span, new_span in spans]


def _line_changes(
    old: Sequence[str], new: Sequence[str], old_span: range, new_span: range
) -> Iterator[_LineChange]:
    removed, added = old[old_span.start : old_span.stop], new[new_span.start : new_span.stop]
    if len(removed) <= len(added):
        partners = {old_span[few]: new_span[many] for few, many in _pair_up(removed, added)}
    else:
        partners = {old_span[many]: new_span[few] for few, many in _pair_up(added, removed)}
    next_new = new_span.start
    for old_index in old_span:
        if old_index not in partners:
            yield _LineChange(old_index, next_new, old[old_index], None)
            continue
        partner = partners[old_index]
        for new_index in range(next_new, partner):
            yield _LineChange(old_index, new_index, None, new[new_index])
        yield _LineChange(old_index, partner, old[old_index], new[partner])
        next_new = partner + 1
    for new_index in range(next_new, new_span.stop):
        yield _LineChange(old_span.stop, new_index, None, new[new_index])


def _pair_up(few: Sequence[str], many: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pair each of `few` with the most similar of `many`, in order. Yields the two indexes."""
    from rapidfuzz import fuzz, process  # imported late, so that an agent's append starts faster

    first = 0
    for index, line in enumerate(few):
        last = index + len(many) - len(few)  # the lines after this one need partners too
        best = process.extractOne(line, many[first : last + 1], scorer=fuzz.ratio)
        partner = first + (best[2] if best else 0)
        yield index, partner
        first = partner + 1
