"""Explain the `@path` imports that a client does not follow, and correct those that are miswritten."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from memtui.frozen import frozen
from memtui.layouts.imports import ImportName, Skip, SkippedImport
from memtui.layouts.misloads.tools import tool_file
from memtui.model.finding import BROKEN_LINK, Finding, Repair, Severity
from memtui.model.machine import is_outside
from memtui.model.snapshot import StoreContext
from memtui.text.content import split_lines
from memtui.text.links import prose_of
from memtui.text.regex import Regex

# An import that has a line, or a list item, to itself
ALONE_ON_LINE = Regex(r"\s*(?:[-*+] +)?@(?P<name>\S+)\s*")
# An import of Markdown as people write it: (@a.md), @"a b.md", @日本.md
_LOOSE_IMPORT = Regex(r"""(?<![\w@\\])[("']?@["']?(?P<name>[^\s"'@()][^"'@()\n]*?\.md)\b["']?\)?""")
_CLOSING_MARKS = ".,;:!?)"
_PLACEHOLDER = Regex(r"(?i)[{}<>*$…]|\bpath/to/|^(?:file|filename|example|foo|name)\.md$")


@frozen(kw_only=True)
class ImportCheck:
    """The check of one client's imports."""

    context: StoreContext
    client: str
    names_in: Callable[[str], Sequence[ImportName]]
    hops: int
    can_approve_outside: bool = False
    """The client asks the person whether it may import from outside the project."""

    def findings(self, loaded: Sequence[str], skipped: Iterable[SkippedImport]) -> Iterator[Finding]:
        """Check the files that the client loads, given the imports in them that it skips."""
        real_paths = set(map(self.context.files.real, loaded))
        explained = set()
        for path in dict.fromkeys(loaded):
            for finding in self._missed_imports(path, real_paths):
                explained.add((finding.path, finding.line))
                yield finding
        for each in skipped:
            importer = self.context.files.real(each.importer)
            if (importer, each.written.line) not in explained and importer.endswith(".md"):
                for finding in self._skipped_import(each._replace(importer=importer), real_paths):
                    yield replace(finding, imported_name=each.written.name)

    # Imports that the client sees, and skips

    def _skipped_import(self, skipped: SkippedImport, loaded: set[str]) -> Iterator[Finding]:
        if skipped.why is Skip.MISSING:
            yield from self._missing_file(skipped, loaded)
        elif skipped.why is Skip.TOO_DEEP:
            advice = "Import it from a file nearer to the first"
            yield self._finding(skipped, f"it follows only {self.hops} imports in a row. {advice}")
        elif skipped.why is Skip.OUTSIDE and self.can_approve_outside:
            why = (
                "it is outside the project. It loads once you approve external imports when a session starts"
            )
            yield self._finding(skipped, why, Severity.NOTE)
        elif skipped.why is Skip.OUTSIDE:
            yield self._finding(skipped, "it is outside the project. Copy the file into the project")
        elif skipped.why is Skip.NOT_TEXT and (self._is_alone(skipped) or skipped.path.endswith(".mdc")):
            suffix = posixpath.splitext(skipped.path)[1]
            yield self._finding(skipped, f"it imports no {suffix} file. Put the text in a .md file")

    def _missing_file(self, skipped: SkippedImport, loaded: set[str]) -> Iterator[Finding]:
        name = skipped.written.name
        is_markdown = name.rstrip(_CLOSING_MARKS).endswith(".md")
        is_alone = self._is_alone(skipped)
        meant = self._meant_file(skipped)
        if meant and (is_markdown or is_alone):
            if self.context.files.real(meant) not in loaded:
                yield self._miswritten(skipped, meant, is_sure=is_markdown and is_alone)
        elif self.context.files.exists(skipped.path):
            if is_alone and self.context.files.walk(skipped.path):
                yield self._finding(skipped, "it is a folder. Import each of its files")
        elif is_markdown and self._should_be_there(skipped):
            yield self._finding(skipped, f"there is no {skipped.path}. Correct or remove the import")

    def _meant_file(self, skipped: SkippedImport) -> str:
        """Return the file that the name leads to from another folder, or without the mark that follows it."""
        name = skipped.written.name.rstrip(_CLOSING_MARKS)
        file = tool_file(skipped.importer)
        folders = [posixpath.dirname(skipped.importer)]
        if not is_outside(skipped.importer):
            folders += [file.folder if file else "", ""]
        for folder in folders:
            path = posixpath.normpath(posixpath.join(folder, name.removeprefix("/")))
            is_candidate = path != skipped.importer and not path.startswith("../")
            if is_candidate and self.context.content(path) is not None:
                return path
        return ""

    def _should_be_there(self, skipped: SkippedImport) -> bool:
        """Rule out an example, a file that only some people have, and a folder that is not checked out."""
        path = skipped.path
        if is_outside(path) or _PLACEHOLDER.search(skipped.written.name):
            return False
        return self.context.files.exists(posixpath.dirname(path)) and not self.context.is_private(path)

    def _miswritten(self, skipped: SkippedImport, meant: str, is_sure: bool) -> Finding:
        old_name = skipped.written.name
        bare_name = old_name.rstrip(_CLOSING_MARKS)
        new_name = posixpath.relpath(f"/{meant}", posixpath.dirname(f"/{skipped.importer}"))
        written = f"@{_escaped(new_name)}"
        why = f"it looks for {skipped.path}, from this file's folder, and {meant} was meant"
        if bare_name != old_name:
            written += " " + old_name.removeprefix(bare_name)
            why = f"it takes the mark at the end for a part of the name, and {meant} was meant"
        old_line = self._line(skipped.importer, skipped.written.line)
        new_line = re.sub(rf"@{re.escape(_escaped(old_name))}(?![\w/])", lambda _: written, old_line)
        # What a rule imports loads always, even if the rule does not.
        needs_person = not is_sure or "/rules/" in skipped.importer
        repair = _repair(new_line, needs_person)
        message = f"{self.client} skips @{old_name}: {why}. The fix writes {written}"
        return repair.finding(BROKEN_LINK, skipped.importer, skipped.written.line, message)

    def _finding(self, skipped: SkippedImport, why: str, severity: Severity = Severity.WARNING) -> Finding:
        message = f"{self.client} skips @{skipped.written.name}: {why}"
        return Finding(BROKEN_LINK, skipped.importer, skipped.written.line, message, severity)

    def _is_alone(self, skipped: SkippedImport) -> bool:
        return ALONE_ON_LINE.fullmatch(self._line(skipped.importer, skipped.written.line)) is not None

    # Imports that the client does not take for imports

    def _missed_imports(self, path: str, loaded: set[str]) -> Iterator[Finding]:
        path = self.context.files.real(path)
        content = self.context.content(path) or ""
        if "@" not in content or not path.endswith(".md"):
            return
        machine = self.context.machine
        seen = {(line, name.rstrip(_CLOSING_MARKS)) for line, name in self.names_in(content)}
        for number, prose in enumerate(split_lines(prose_of(content)), 1):
            for match in _LOOSE_IMPORT.finditer(prose):
                name = match["name"]
                meant = machine.to_store_path(machine.locate(name, beside=path))
                if (number, name) in seen or is_outside(meant) or self.context.content(meant) is None:
                    continue
                if self.context.files.real(meant) not in loaded:
                    yield replace(self._missed(path, number, match), imported_name=name)

    def _missed(self, path: str, number: int, match: re.Match[str]) -> Finding:
        name = match["name"]
        written = "@" + _escaped(name if name[0].isascii() else f"./{name}")
        message = f"{self.client} does not take {match[0]} for an import, so it never loads that file"
        line = self._line(path, number)
        repair = _repair(_with_import(line, match, written), needs_person=True)
        names = [each.name for each in self.names_in(repair.new_line.lstrip())]
        if name in names or f"./{name}" in names:
            return repair.finding(BROKEN_LINK, path, number, f"{message}. The fix writes {written}")
        advice = "Give the import a line of its own, and the file a name with no spaces"
        return Finding(BROKEN_LINK, path, number, f"{message}. {advice}")

    def _line(self, path: str, number: int) -> str:
        return split_lines(self.context.content(path) or "")[number - 1]


def _repair(new_line: str, needs_person: bool) -> Repair:
    return Repair(
        label="Correct the import", new_line=new_line, needs_person=needs_person, is_loss_meant=True
    )


def _escaped(name: str) -> str:
    return name.replace(" ", "\\ ")


def _with_import(line: str, match: re.Match[str], written: str) -> str:
    """Put an import in the place of the match. A bracket whose partner is elsewhere stays."""
    before, after = line[: match.start()], line[match.end() :]
    if match[0].startswith("(") and not match[0].endswith(")"):
        before += "("
    if match[0].endswith(")") and not match[0].startswith("("):
        after = ")" + after
    if before and not before[-1].isspace():
        before += " "
    return before + written + after
