"""Line diffs that can be shown, stored and inverted. `patch/` applies them."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtui.frozen import frozen
from memtui.text.content import Text, line_end, split_end, split_lines, text_sha256
from memtui.text.spans import ShortHunk
from memtui.text.twins import Twins, count_twins, lines_outside

CONTEXT = 3
"""How many unchanged lines a hunk keeps on each side."""

Lines = tuple[str, ...]
Run = tuple[int, int, int, int]
"""Lines that differ, as (old start, old end, new start, new end)."""


@frozen
class Hunk:
    """One changed place in a file, with the lines around it.

    Lines keep their own ends. Positions count from 0, and point at the first changed line.
    """

    old_start: int
    new_start: int
    above: Lines
    removed: Lines
    added: Lines
    below: Lines

    def inverted(self) -> "Hunk":
        return replace(
            self, old_start=self.new_start, new_start=self.old_start, removed=self.added, added=self.removed
        )

    @property
    def header(self) -> str:
        """The line that starts the hunk in a unified diff, such as `@@ -1,4 +1,5 @@`."""
        old_range = self._format_range(self.old_start, self.removed)
        new_range = self._format_range(self.new_start, self.added)
        return f"@@ -{old_range} +{new_range} @@"

    def _format_range(self, start: int, changed: Lines) -> str:
        length = len(self.above) + len(changed) + len(self.below)
        first_line = start - len(self.above)
        if length:  # lines count from 1, but an empty range names the line above it
            first_line += 1
        return f"{first_line},{length}"

    def marked_lines(self) -> Iterator[tuple[str, str]]:
        """Yield each line with its mark: " ", "-" or "+"."""
        for mark, lines in ((" ", self.above), ("-", self.removed), ("+", self.added), (" ", self.below)):
            for line in lines:
                yield mark, line


@frozen
class FileDiff:
    """The change to one file."""

    path: str
    before_sha256: str | None
    """None if the file was created."""
    after_sha256: str | None
    """None if the file was removed."""
    hunks: tuple[Hunk, ...] | None
    """None if the text is private, and is not on this machine."""
    encoding: str = "utf-8"
    """If only the encoding changed, this is the old one, to which an undo goes back."""
    line_end: str = "\n"
    mode: int | None = None
    private: bool = False
    kept: bool = False
    """True if the file did not change, and this only records a text from it that was reviewed."""
    twins: tuple[Twins, ...] = ()
    """One for each hunk of a changed file. Older entries have none."""
    short: tuple[ShortHunk, ...] = ()
    """Set if `hunks` lacks lines that the audit log only names. `AuditLog.diffs` looks for those."""
    missing_in: str = ""
    """The file that should have had some of those lines, if they were looked for in vain."""

    @property
    def whole_text(self) -> str | None:
        """The text of a file that was created or removed, or the kept text. Otherwise None."""
        if self.hunks is None or self.short or self.verb == "changed":
            return None
        return "".join(line for hunk in self.hunks for line in hunk.added + hunk.removed)

    @property
    def verb(self) -> str:
        if self.kept:
            return "kept"
        if not self.before_sha256:
            return "created"
        if not self.after_sha256:
            return "removed"
        return "changed"

    def inverted(self) -> "FileDiff":
        hunks = None if self.hunks is None else tuple(hunk.inverted() for hunk in self.hunks)
        twins = tuple(Twins(pair.of_added, pair.of_removed) for pair in self.twins)
        return replace(
            self, before_sha256=self.after_sha256, after_sha256=self.before_sha256, hunks=hunks, twins=twins
        )

    @property
    def unified_names(self) -> tuple[str, str]:
        """The two lines that name the file in a unified diff."""
        old_name = f"a/{self.path}" if self.before_sha256 else "/dev/null"
        new_name = f"b/{self.path}" if self.after_sha256 else "/dev/null"
        return f"--- {old_name}", f"+++ {new_name}"

    def unified(self) -> str:
        """Format it as a unified diff."""
        lines = list(self.unified_names)
        for hunk in self.hunks or ():
            lines.append(hunk.header)
            lines += [mark + split_end(line)[0] for mark, line in hunk.marked_lines()]
        return "\n".join(lines) + "\n"


def diff_file(path: str, before: Text | None, after: Text | None, mode: int | None = None) -> FileDiff:
    """Compare two texts of a file. None means that the file does not exist."""
    old = split_lines(before.content) if before else []
    new = split_lines(after.content) if after else []
    hunks = tuple(_hunks(old, new))
    twins: list[Twins] = []
    if before and after:
        rest = lines_outside(old, [(hunk.old_start, hunk.old_start + len(hunk.removed)) for hunk in hunks])
        twins = count_twins([(hunk.removed, hunk.added) for hunk in hunks], rest)
    text = before or after or Text("")
    return FileDiff(
        path=path,
        before_sha256=text_sha256(before.content) if before else None,
        after_sha256=text_sha256(after.content) if after else None,
        hunks=hunks,
        encoding=text.encoding,
        line_end=line_end(text.content),
        mode=mode,
        twins=tuple(twins),
    )


def with_short_hunks(diff: FileDiff, short: Sequence[ShortHunk]) -> FileDiff:
    """Give a diff these hunks. Its `hunks` get only the lines that they hold."""
    hunks = tuple(
        Hunk(
            old_start=hunk.old_start,
            new_start=hunk.new_start,
            above=(),
            removed=tuple(line for line in hunk.removed if isinstance(line, str)),
            added=tuple(line for line in hunk.added if isinstance(line, str)),
            below=(),
        )
        for hunk in short
    )
    is_whole = not any(hunk.spans or hunk.above or hunk.below for hunk in short)
    return replace(diff, hunks=hunks, short=() if is_whole else tuple(short))


def changed_runs(old: Sequence[str], new: Sequence[str]) -> list[Run]:
    """List the runs of lines that differ."""
    if not old and not new:
        return []
    if not old or not new:
        return [(0, len(old), 0, len(new))]
    from rapidfuzz.distance import Indel  # imported late, so that an agent's append starts faster

    # Equal lines get the same number, and the numbers are compared.
    numbers: dict[str, int] = {}
    old_numbers = [numbers.setdefault(line, len(numbers)) for line in old]
    new_numbers = [numbers.setdefault(line, len(numbers)) for line in new]
    return [
        (step.src_start, step.src_end, step.dest_start, step.dest_end)
        for step in Indel.opcodes(old_numbers, new_numbers)
        if step.tag != "equal"
    ]


def joined_runs(old: list[str], new: list[str]) -> list[Run]:
    """List the changed runs, and join those that have only blank lines between them.

    Two texts share a blank line by chance, so it does not show where a hunk belongs.
    """
    runs: list[Run] = []
    for old_start, old_end, new_start, new_end in changed_runs(old, new):
        if runs:
            last_old_start, last_old_end, last_new_start, _ = runs[-1]
            if not "".join(old[last_old_end:old_start]).strip():
                runs.pop()
                old_start, new_start = last_old_start, last_new_start
        runs.append((old_start, old_end, new_start, new_end))
    return runs


def _hunks(old: list[str], new: list[str]) -> Iterator[Hunk]:
    runs = joined_runs(old, new)
    shown_to = 0  # two hunks never share a line of context
    for position, (old_start, old_end, new_start, new_end) in enumerate(runs):
        next_start = runs[position + 1][0] if position + 1 < len(runs) else len(old)
        above = old[max(shown_to, old_start - CONTEXT) : old_start]
        below = old[old_end : min(next_start, old_end + CONTEXT)]
        shown_to = old_end + len(below)
        yield Hunk(
            old_start=old_start,
            new_start=new_start,
            above=tuple(above),
            removed=tuple(old[old_start:old_end]),
            added=tuple(new[new_start:new_end]),
            below=tuple(below),
        )


def paired_moves(diffs: Sequence[FileDiff]) -> list[tuple[FileDiff, FileDiff | None]]:
    """Pair each diff with the file that it was moved from, or with None, so that a move is shown as one.

    A file was moved if it was created, and a file of the same name was removed.
    """
    removed = {posixpath.basename(diff.path): diff for diff in diffs if diff.verb == "removed" and diff.hunks}
    pairs = []
    for diff in diffs:
        source = None
        if diff.verb == "created" and diff.hunks:
            source = removed.pop(posixpath.basename(diff.path), None)
        pairs.append((diff, source))
    source_paths = {source.path for _, source in pairs if source}
    return [(diff, source) for diff, source in pairs if diff.path not in source_paths]


def moved_lines(source: FileDiff, destination: FileDiff) -> Iterator[tuple[str, str]]:
    """Yield every line of a moved file with its mark: " ", "-" or "+"."""
    old = [line for hunk in source.hunks or () for line in hunk.removed]
    new = [line for hunk in destination.hunks or () for line in hunk.added]
    position = 0
    for old_start, old_end, new_start, new_end in changed_runs(old, new):
        yield from ((" ", line) for line in old[position:old_start])
        yield from (("-", line) for line in old[old_start:old_end])
        yield from (("+", line) for line in new[new_start:new_end])
        position = old_end
    yield from ((" ", line) for line in old[position:])


def keep_line_ends(original: str, edited: str) -> str:
    """Return `edited` with the line ends that `original` had, even if an editor converted them."""
    old = split_lines(original)
    new_without_ends = without_line_ends(split_lines(edited))
    default_end = line_end(original)
    lines: list[str] = []
    position = 0
    for old_start, old_end, new_start, new_end in changed_runs(without_line_ends(old), new_without_ends):
        lines += old[position:old_start]
        lines += [line + default_end for line in new_without_ends[new_start:new_end]]
        position = old_end
    return join_lines(lines + old[position:], default_end)


def without_line_ends(lines: Sequence[str]) -> list[str]:
    """Return the lines without their ends."""
    return [split_end(line)[0] for line in lines]


def join_lines(lines: list[str], end: str) -> str:
    """Join lines. One that was last in its file, and had no end, gets `end` if it is no longer last."""
    ended = [line if line.endswith("\n") else line + end for line in lines[:-1]]
    return "".join(ended + lines[-1:])
