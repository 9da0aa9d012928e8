"""Line diffs that can be shown, stored and inverted. `patch.py` applies them."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memtui.text.content import Text, line_end, split_end, split_lines, text_sha256
from memtui.text.twins import Twins, count_twins, lines_outside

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
    twins: tuple[Twins, ...] = ()
    """One for each hunk of a changed file. Older entries have none."""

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
        twins = tuple(Twins(pair.of_added, pair.of_removed) for pair in self.twins)
        return replace(
            self, before_sha256=self.after_sha256, after_sha256=self.before_sha256, hunks=hunks, twins=twins
        )

    def unified(self) -> str:
        text = io.StringIO()
        text.write(f"--- {'a/' + self.path if self.before_sha256 else '/dev/null'}\n")
        text.write(f"+++ {'b/' + self.path if self.after_sha256 else '/dev/null'}\n")
        for hunk in self.hunks or ():
            text.write(hunk.header + "\n")
            text.writelines(f"{mark}{split_end(line)[0]}\n" for mark, line in hunk.marked_lines())
        return text.getvalue()


def diff_file(path: str, before: Text | None, after: Text | None, mode: int | None = None) -> FileDiff:
    known = before or after or Text("")
    old, new = (split_lines(text.content) if text else [] for text in (before, after))
    hunks = tuple(_hunks(old, new))
    twins: list[Twins] = []
    if before and after:
        rest = lines_outside(old, [(hunk.old_start, hunk.old_start + len(hunk.removed)) for hunk in hunks])
        twins = count_twins([(hunk.removed, hunk.added) for hunk in hunks], rest)
    return FileDiff(
        path=path,
        before_sha256=text_sha256(before.content) if before else None,
        after_sha256=text_sha256(after.content) if after else None,
        hunks=hunks,
        encoding=known.encoding,
        line_end=line_end(known.content),
        mode=mode,
        twins=tuple(twins),
    )


def changed_runs(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """The runs that differ, each as (old start, old end, new start, new end)."""
    if not old or not new:
        return [(0, len(old), 0, len(new))] if old or new else []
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
    old_bare, new_bare = bare(old), bare(new)
    usual = line_end(original)
    lines: list[str] = []
    kept = 0
    for old_start, old_end, new_start, new_end in changed_runs(old_bare, new_bare):
        lines += old[kept:old_start] + [line + usual for line in new_bare[new_start:new_end]]
        kept = old_end
    return join_lines(lines + old[kept:], usual)


def bare(lines: Sequence[str]) -> list[str]:
    """Return the lines without their ends."""
    return [split_end(line)[0] for line in lines]


def join_lines(lines: list[str], end: str) -> str:
    """Join lines. One that was last in its file, and had no end, gets `end` if it is no longer last."""
    return "".join([line if line.endswith("\n") else line + end for line in lines[:-1]] + lines[-1:])
