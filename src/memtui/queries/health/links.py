"""Find links that lead to a missing file."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memtui.layouts.loaded_lines import loaded_lines
from memtui.layouts.native.index import generated_lines
from memtui.model.finding import BROKEN_LINK, Finding
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.entries import IndexEntry
from memtui.queries.health.health_rule import HealthRule
from memtui.queries.health.renames import is_put_away
from memtui.queries.similarity.statements import first_line_of_body
from memtui.text.links import Pointer, links_in, prose_of, relative_link, resolve_link, wiki_name
from memtui.text.outline import outline_of_file
from memtui.text.regex import Regex

_IMAGE_OR_PLACEHOLDER = Regex(
    r"\.(?:png|jpe?g|gif|svg|webp)$|[{}<>*$…]|^(?:url|link|path|file)\b|YYYY|NNNN|\.\.\."
    r"|^[^./]+$"  # one word, as in "[the ticket](TICKET_URL)" and "handlers[name](request)"
    r"|^www\.|^[\w.-]+\.(?:com|org|net|io|dev)(?:/|$)"  # a site with no scheme
    r"|(?i:^(?:\./)?(?:\d+-)?(?:example|title|name|slug|page|page-name|filename|foo|x+)\.md$)"
)
# "a.py:12", or the address that a site generator gives to a.md: "a", "a/" or "a.html"
_LINE_OR_SITE_ENDING = Regex(r"(?::\d+(?:[-:]\d+)?|\.html|/)$")
# A file's name with no link, as a list item of its own or after "see" or an arrow
_BARE_POINTER = Regex(r"(?:^\s*[-*+] |\b[Ss]ee:? |→ |-> )`?([a-z][\w-]*\.md)`?(?:\s*$|[.,;:)]\s| [-—–(])")
# The name in that, written backwards. A pattern with a fixed start is much quicker to look for.
_REVERSED_BARE_NAME = Regex(r"dm\.[\w-]++[ `]")
_IMPORT = Regex(r"^@(\S+\.md)\s*$", re.MULTILINE)
_FEW_LINKS = 5


def broken_links(check: CheckContext) -> Iterator[Finding]:
    """Yield the links to nothing, and the imports that a client skips. A line gets one or the other."""
    imports = [finding for finding in check.misloads if finding.rule == BROKEN_LINK]
    corrected = {(finding.path, finding.line) for finding in imports if finding.is_fixable}
    links = [finding for finding in _links_to_nothing(check) if (finding.path, finding.line) not in corrected]
    reported = {(finding.path, finding.line) for finding in links}
    yield from _grouped_by_file(links)
    yield from (finding for finding in imports if (finding.path, finding.line) not in reported)


def _grouped_by_file(links: Sequence[Finding]) -> Iterator[Finding]:
    """A target that several files link to is one cause. The other links of a file make one row."""
    files_by_cause = Counter(cause for cause, _ in {(link.cause, link.path) for link in links})
    for link in links:
        is_shared = files_by_cause[link.cause] > 1
        yield link if is_shared else replace(link, cause=f"links to nothing in {link.path}")


def _links_to_nothing(check: CheckContext) -> Iterator[Finding]:
    for index in check.indexes:
        if check.may_have_broken_links(index):
            yield from _broken_links_in_index(check, index)
        yield from _bare_names_of_nothing(check, index)
    for memory in check.in_use:
        yield from _broken_links_in(check, memory)


def _broken_links_in_index(check: CheckContext, index: Memory) -> Iterator[Finding]:
    generated = generated_lines(index.text)
    entries_by_target: dict[str, list[IndexEntry]] = {}
    for entry in check.entries_in(index):
        entries_by_target.setdefault(entry.links[0].target, []).append(entry)
    links = list(links_in(index.body))
    broken = [link for link in links if not check.target_of(link, index.path)]
    # Then the notes were left behind when the index was copied, and its lines are all that is known of them.
    lacks_most_notes = len(broken) > max(_FEW_LINKS, len(links) / 2)
    for link in broken:
        finding = _broken_link_finding(check, link, index.path, first_line_of_body(index) + link.line)
        entries = entries_by_target.get(link.target, [])
        is_entry = any(entry.number == finding.line for entry in entries)
        can_drop = is_entry and all(_can_drop(check, index, entry) for entry in entries)
        if finding.line in generated:
            finding = replace(finding, is_fixable=True, fix_label="Generate the index again")
        elif resolve_link(link.target, index.path).startswith("../") and not index.path.startswith("../"):
            finding = replace(finding, is_default=False)  # its author's machine may have it
        elif can_drop:
            label = "Drop the entry from the index"
            finding = replace(finding, is_fixable=True, fix_label=label, needs_person=lacks_most_notes)
        yield finding


def _bare_names_of_nothing(check: CheckContext, index: Memory) -> Iterator[Finding]:
    """Yield the pointers such as "See kiln.md" whose file is nowhere in the store or the repository."""
    if not _has_bare_name(index.text):
        return
    for number, line in loaded_lines(index.text):
        pointer = _has_bare_name(line) and _BARE_POINTER.search(line)
        if not pointer or number - 1 in outline_of_file(index.text).fenced:
            continue
        name = pointer[1]
        paths = (resolve_link(name, index.path), name)
        if check.named(name) or any(map(check.context.files.exists, paths)) or _is_known_to_git(check, name):
            continue
        message = f"{name} is not there; correct or remove the name"
        yield Finding(BROKEN_LINK, index.path, number, message, other=name, cause=f"links to {name}")


def _has_bare_name(text: str) -> bool:
    return _REVERSED_BARE_NAME.search(text[::-1]) is not None


def _is_known_to_git(check: CheckContext, file_name: str) -> bool:
    """Tell whether any folder has such a file, or had one. `stale-reference` reports the second."""
    tree = check.file_tree
    return tree is not None and (file_name in tree.present.by_name or file_name in tree.past.by_name)


def _can_drop(check: CheckContext, index: Memory, entry: IndexEntry) -> bool:
    """Tell whether an entry's file is surely gone, and the entry says nothing without it."""
    link = entry.links[0]
    path = resolve_link(link.target, index.path)
    if (
        not entry.is_only_a_pointer
        or link.is_wiki
        or not path.endswith(".md")
        or not _folder_exists(check, path)
    ):
        return False
    if _new_path_of(check, link, index.path).path or check.is_generated_line(index.path, entry.number):
        return False
    # Someone else may have a private file. This asks git, so it comes last.
    return check.context.is_private(index.path) or not check.context.is_private(path)


def _broken_links_in(check: CheckContext, memory: Memory) -> Iterator[Finding]:
    for link in _links_and_imports(memory.body, has_imports=memory.layer is Layer.POLICY):
        # A wiki link may name a note that is still to be written, and an agent does not need an image.
        if link.is_wiki or _IMAGE_OR_PLACEHOLDER.search(link.target) or check.target_of(link, memory.path):
            continue
        path = resolve_link(link.target, memory.path)
        if not path.endswith(".md") and _was_removed(check, path):
            continue  # stale_references reports it
        if link.target.startswith("/") or _names_file_another_way(check, link, memory.path):
            continue
        if _folder_exists(check, path) and not _may_exist(check, path):
            yield _broken_link_finding(check, link, memory.path, first_line_of_body(memory) + link.line)


def _names_file_another_way(check: CheckContext, link: Pointer, from_path: str) -> bool:
    with_slashes = link.target.replace("\\", "/").lstrip("/")  # as it is written on Windows
    stem = _LINE_OR_SITE_ENDING.sub("", with_slashes)
    return any(check.target_of(replace(link, target=stem + end), from_path) for end in ("", ".md", ".mdx"))


def _links_and_imports(text: str, has_imports: bool) -> Iterator[Pointer]:
    yield from links_in(text)
    if has_imports and "@" in text:
        prose = prose_of(text)
        for match in _IMPORT.finditer(prose):
            line = prose.count("\n", 0, match.start())
            yield Pointer(line, "", match[1], match[0], start=match.start(), target_span=match.span(1))


def with_link_repointed(text: str, line: int, old_target: str, new_target: str) -> str:
    """Give a new target to the links that start on a line, which is counted from 0."""
    links = _links_and_imports(text, has_imports=True)
    spans = [link.target_span for link in links if link.line == line and link.target == old_target]
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + new_target + text[end:]
    return text


def _was_removed(check: CheckContext, path: str) -> bool:
    removal, _ = check.removal_of(path)
    return removal is not None


def _may_exist(check: CheckContext, path: str) -> bool:
    """Tell whether another checkout may have a file that this one lacks: git has it, or ignores it."""
    tree = check.file_tree
    if not tree or is_outside(path):
        return False
    full_path = tree.codebase.store_folder + path
    is_not_checked_out = tree.history.lacks_contents and full_path in tree.history.files
    return is_not_checked_out or bool(tree.codebase.ignored([full_path]))


def _folder_exists(check: CheckContext, path: str) -> bool:
    """Tell whether the path's folder is in the project. If it is not, it is probably just not checked out."""
    if path.startswith("../"):
        return False
    folder = posixpath.dirname(path)
    return not folder or check.context.files.exists(folder)


class _NewPath(NamedTuple):
    path: str
    is_sure: bool


def _broken_link_finding(check: CheckContext, link: Pointer, from_path: str, line: int) -> Finding:
    new = _new_path_of(check, link, from_path)
    advice = "correct or remove the link"
    if new.path:
        advice = f"it is now {new.path}" if new.is_sure else f"it may now be {new.path}"
    is_fixable = (
        new.is_sure
        and not link.is_wiki
        and is_outside(new.path) == is_outside(from_path)
        and not is_put_away(link.target, new.path)
        and not check.is_generated_line(from_path, line)
    )
    return Finding(
        BROKEN_LINK,
        from_path,
        line,
        f"{link.target} is not there; {advice}",
        is_fixable=is_fixable,
        other=link.target,
        cause=f"links to {link.target.rpartition('/')[2] or link.target}",
        replacement=relative_link(new.path, from_path) if is_fixable else "",
    )


def _new_path_of(check: CheckContext, link: Pointer, from_path: str) -> _NewPath:
    """Return where git says that the linked file went, or else the only file with its name.

    The second is sure only if the link just misspells it: in its case, or with "_" for "-".
    """
    path = resolve_link(link.target, from_path)
    _, renamed_to = check.removal_of(path)
    if renamed_to:
        return _NewPath(renamed_to, is_sure=True)
    same_name = check.named(link.target.rpartition("/")[2])
    if len(same_name) != 1 or same_name[0].path == from_path:
        return _NewPath("", is_sure=False)
    found = same_name[0].path
    return _NewPath(found, is_sure=wiki_name(found) == wiki_name(path))


RULES = [
    HealthRule(
        name=BROKEN_LINK,
        order=210,
        why="The agent follows the link and finds nothing.",
        finder=broken_links,
        fix_label="Point to where the file is now",
        is_cacheable=False,
    ),
]
