"""Line diffs that can be shown, stored, inverted and applied again past unrelated edits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memtui.model.errors import Conflict
from memtui.model.text import Text, line_end, split_end, split_lines, text_sha256

CONTEXT = 3

Lines = tuple[str, ...]


@dataclass(frozen=True)
class Hunk:
    """Lines keep their own ends. Positions count from 0, and point at the first changed line."""

    old_start: int
    new_start: int
    above: Lines
    removed: Lines
    added: Lines
    below: Lines

    def inverted(self) -> "Hunk":
        return Hunk(self.new_start, self.old_start, self.above, self.added, self.removed, self.below)

    @property
    def header(self) -> str:
        context = len(self.above) + len(self.below)

        def extent(start: int, changed: Lines) -> str:
            length = len(changed) + context
            return f"{start - len(self.above) + (length > 0)},{length}"

        return f"@@ -{extent(self.old_start, self.removed)} +{extent(self.new_start, self.added)} @@"

    def marked_lines(self) -> Iterator[tuple[str, str]]:
        for mark, lines in ((" ", self.above), ("-", self.removed), ("+", self.added), (" ", self.below)):
            for line in lines:
                yield mark, line


@dataclass(frozen=True)
class FileDiff:
    path: str
    before_sha256: str | None
    """None if the file was created."""
    after_sha256: str | None
    """None if the file was removed."""
    hunks: tuple[Hunk, ...] | None
    """None if the text is private, and is not on this machine."""
    encoding: str = "utf-8"
    line_end: str = "\n"
    mode: int | None = None
    private: bool = False
    kept: bool = False
    """Not a change to the file: a text from it that was ruled on."""

    @property
    def whole_text(self) -> str | None:
        """Known if the file was created or removed, or the text was kept."""
        if self.hunks is None or self.verb == "changed":
            return None
        return "".join(line for hunk in self.hunks for line in hunk.added + hunk.removed)

    @property
    def verb(self) -> str:
        if self.kept:
            return "kept"
        return "created" if not self.before_sha256 else "changed" if self.after_sha256 else "removed"

    def inverted(self) -> "FileDiff":
        hunks = None if self.hunks is None else tuple(hunk.inverted() for hunk in self.hunks)
        return replace(self, before_sha256=self.after_sha256, after_sha256=self.before_sha256, hunks=hunks)

    def unified(self) -> str:
        lines = [
            f"--- {'a/' + self.path if self.before_sha256 else '/dev/null'}",
            f"+++ {'b/' + self.path if self.after_sha256 else '/dev/null'}",
        ]
        for hunk in self.hunks or ():
            lines += [hunk.header, *(mark + split_end(line)[0] for mark, line in hunk.marked_lines())]
        return "\n".join(lines) + "\n"


def diff_file(path: str, before: Text | None, after: Text | None, mode: int | None = None) -> FileDiff:
    known = before or after or Text("")
    old, new = (split_lines(text.content) if text else [] for text in (before, after))
    return FileDiff(
        path,
        text_sha256(before.content) if before else None,
        text_sha256(after.content) if after else None,
        tuple(_hunks(old, new)),
        known.encoding,
        line_end(known.content),
        mode,
    )


def changed_runs(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """The runs that differ, each as (old start, old end, new start, new end)."""
    from rapidfuzz.distance import Indel  # late: an agent's append has no use for it

    numbers: dict[str, int] = {}
    old_numbers, new_numbers = ([numbers.setdefault(x, len(numbers)) for x in side] for side in (old, new))
    return [
        (step.src_start, step.src_end, step.dest_start, step.dest_end)
        for step in Indel.opcodes(old_numbers, new_numbers)
        if step.tag != "equal"
    ]


def _hunks(old: list[str], new: list[str]) -> Iterator[Hunk]:
    runs: list[tuple[int, int, int, int]] = []
    for run in changed_runs(old, new):
        # A blank line that two texts happen to share is no anchor: keep such runs in one hunk.
        if runs and not "".join(old[runs[-1][1] : run[0]]).strip():
            runs[-1] = (runs[-1][0], run[1], runs[-1][2], run[3])
        else:
            runs.append(run)
    shown = 0
    for position, (old_start, old_end, new_start, new_end) in enumerate(runs):
        following = runs[position + 1][0] if position + 1 < len(runs) else len(old)
        above = old[max(shown, old_start - CONTEXT) : old_start]
        below = old[old_end : min(following, old_end + CONTEXT)]
        shown = old_end + len(below)
        removed, added = old[old_start:old_end], new[new_start:new_end]
        yield Hunk(old_start, new_start, tuple(above), tuple(removed), tuple(added), tuple(below))


def paired_moves(diffs: Sequence[FileDiff]) -> list[tuple[FileDiff, FileDiff | None]]:
    """For display. A file that was removed, and made again in another folder, is paired with its new self."""
    removed = {d.path.rpartition("/")[2]: d for d in diffs if d.verb == "removed" and d.hunks}
    pairs = [
        (d, removed.pop(d.path.rpartition("/")[2], None) if d.verb == "created" and d.hunks else None)
        for d in diffs
    ]
    sources = {source.path for _, source in pairs if source}
    return [pair for pair in pairs if pair[0].path not in sources]


def moved_lines(source: FileDiff, destination: FileDiff) -> Iterator[tuple[str, str]]:
    """The whole text of a moved file, each line with its mark."""
    old = [line for hunk in source.hunks or () for line in hunk.removed]
    new = [line for hunk in destination.hunks or () for line in hunk.added]
    done = 0
    for old_start, old_end, new_start, new_end in [*changed_runs(old, new), (len(old), len(old), 0, 0)]:
        yield from ((" ", line) for line in old[done:old_start])
        yield from (("-", line) for line in old[old_start:old_end])
        yield from (("+", line) for line in new[new_start:new_end])
        done = old_end


def keep_line_ends(original: str, edited: str) -> str:
    """`edited`, with the line ends that `original` had, whatever an editor made of them."""
    old, new = split_lines(original), split_lines(edited)
    old_bare, new_bare = _bare(old), _bare(new)
    usual = line_end(original)
    lines: list[str] = []
    kept = 0
    for old_start, old_end, new_start, new_end in changed_runs(old_bare, new_bare):
        lines += old[kept:old_start] + [line + usual for line in new_bare[new_start:new_end]]
        kept = old_end
    return _join(lines + old[kept:], usual)


def apply_diff(diff: FileDiff, current: Text | None) -> Text | None:
    """Make the change in `current`, which may have been edited elsewhere since the diff was taken."""
    assert diff.hunks is not None
    untouched = (current and text_sha256(current.content)) == diff.before_sha256
    if not untouched and (current is None or diff.before_sha256 is None):
        raise Conflict(f"{diff.path} has been {'created again' if current else 'moved or removed'} since")
    lines = split_lines(current.content) if current else []
    bare = _bare(lines)
    usual = line_end(current.content) if current and "\n" in current.content else diff.line_end
    result: list[str] = []
    done = shift = 0
    for hunk in diff.hunks:
        start = hunk.old_start if untouched else _locate(hunk, bare, done, hunk.old_start + shift)
        if start is None:
            raise Conflict(f"{diff.path} has been edited since, near line {hunk.old_start + 1}")
        end = start + len(hunk.removed)
        converted = _ends_differ(hunk, lines, start)
        added = [split_end(x)[0] + usual if converted and x.endswith("\n") else x for x in hunk.added]
        result += lines[done:start] + added
        done, shift = end, start - hunk.old_start
    content = _join(result + lines[done:], usual)
    if diff.after_sha256 is None:
        if content:
            raise Conflict(f"{diff.path} has been added to since")
        return None
    return Text(content, current.encoding if current else diff.encoding)


def _bare(lines: Sequence[str]) -> list[str]:
    return [split_end(line)[0] for line in lines]


def _join(lines: list[str], end: str) -> str:
    """A line that was last in its file, and had no end, needs one once it is not last."""
    return "".join([line if line.endswith("\n") else line + end for line in lines[:-1]] + lines[-1:])


def _ends_differ(hunk: Hunk, lines: list[str], start: int) -> bool:
    """Whether the file's line ends were converted after the hunk was recorded."""
    recorded = hunk.above + hunk.removed + hunk.below
    found = lines[max(0, start - len(hunk.above)) :]
    pairs = zip(map(split_end, recorded), map(split_end, found), strict=False)
    return any(then == now and old and new and old != new for (then, old), (now, new) in pairs)


def _locate(hunk: Hunk, lines: list[str], first: int, expected: int) -> int | None:
    """Where the hunk's old lines are now: most context matched, then nearest to where they were."""
    old, above, below = _bare(hunk.removed), _bare(hunk.above), _bare(hunk.below)

    def matched(context: list[str], found: list[str]) -> int:
        score = 0
        for wanted, line in zip(context, found, strict=False):
            if wanted != line:
                break
            score += 10 if line.strip(" -") else 1
        return score

    candidates = []
    for start in range(first, len(lines) - len(old) + 1):
        end = start + len(old)
        if old and (lines[start] != old[0] or lines[start:end] != old):
            continue
        score = matched(above[::-1], lines[max(0, start - CONTEXT) : start][::-1])
        score += matched(below, lines[end : end + CONTEXT])
        score += 10 * (start == 0 == hunk.old_start)
        candidates.append((score, -abs(start - expected), start))
    if not candidates:
        return None
    score, _, start = max(candidates)
    is_distinctive = len(candidates) == 1 and any(line.strip(" -") for line in old)
    return start if score >= 10 or is_distinctive else None
