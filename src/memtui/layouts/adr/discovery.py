"""Find a project's folders of records: by their names, by the tools' settings, and by their contents."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from memtui.layouts.adr.record import ADR_TITLE, FILE_NAME, AdrFile, Style, is_date, status_word
from memtui.layouts.borrowed_folders import is_borrowed
from memtui.model.config import folder_error
from memtui.model.snapshot import StoreContext
from memtui.text.outline import plain
from memtui.text.regex import Regex

_COMMON_FOLDERS = (
    *("doc/adr", "doc/adrs", "doc/decisions", "doc/architecture/decisions"),
    *("docs/adr", "docs/adrs", "docs/decisions", "docs/architecture/decisions"),
    "adr",
)
_ADR_NAME = Regex(r"\.?adrs?|(?:architectur(?:e|al)[-_ ])?decision[-_ ]records?", re.IGNORECASE)
_HINT_IN_NAME = Regex(r"(?<![a-z])adrs?(?![a-z])|decision", re.IGNORECASE)
_OTHER_KIND_OF_NAME = Regex(
    r"_?(?:blog|posts|tutorials?|lessons|migrations?|change-?logs?|changes|release[-_]notes)", re.IGNORECASE
)
_STATUSES = ("accepted", "proposed", "rejected", "superseded", "superceded", "deprecated")
_DECISION_HEADING = Regex(r"(?:the )?decision(?: outcome| taken| made)?")
_ANY_SIGN = Regex(r"decision|status|\badr", re.IGNORECASE)
_SAMPLE_SIZE = 5
_SAMPLE_LENGTH = 30_000


class RecordFolder(NamedTuple):
    """Records that share one series of numbers."""

    path: str
    """Empty for the store's root."""
    has_subfolders: bool = True
    """Its subfolders hold records too. Under a general name such as docs/, they may hold anything."""
    is_standard: bool = True
    """It has a usual path, or a tool's settings name it."""

    def holds(self, path: str) -> bool:
        folder = posixpath.dirname(path)
        return folder == self.path or (self.has_subfolders and folder.startswith(self.path + "/"))


def is_record_name(path: str) -> bool:
    return FILE_NAME.fullmatch(posixpath.basename(path)) is not None


def standard_folders(context: StoreContext) -> list[RecordFolder]:
    """List the folders that the tools' settings name, and those at a usual path that hold a record."""
    files = context.files
    common = [path for path in _COMMON_FOLDERS if files.exists(path)]
    paths = _configured(context)
    paths += [path for path in common if any(map(is_record_name, files.walk(path)))]
    return [RecordFolder(path) for path in dict.fromkeys(paths) if _is_allowed(context, path)]


def record_folders(context: StoreContext) -> list[RecordFolder]:
    """List every folder of records: the standard ones, then the others from the shallowest down."""
    folders = standard_folders(context)
    by_folder: dict[str, list[str]] = {}
    for path in context.files.project().with_name_like(FILE_NAME):
        by_folder.setdefault(posixpath.dirname(path), []).append(path)
    for folder in sorted(by_folder, key=lambda folder: (folder.count("/"), folder)):
        paths = by_folder[folder]
        if any(known.holds(paths[0]) for known in folders) or (folder and not _is_allowed(context, folder)):
            continue
        if _may_hold_records(folder, paths[-1]) and _holds_records(context, folder, paths):
            folders.append(RecordFolder(folder, has_subfolders=_has_hint(folder), is_standard=False))
    return folders


def _configured(context: StoreContext) -> list[str]:
    """List the folders that the settings of adr-tools and of Log4brains name."""
    names = [context.content(".adr-dir") or ""]
    names += re.findall(r"adrFolder: *(.+)", context.content(".log4brains.yml") or "")
    return [name.strip().strip("'\"").removeprefix("./").rstrip("/") for name in names]


def _is_allowed(context: StoreContext, folder: str) -> bool:
    return not folder_error(folder) and not folder.startswith(context.config.folder + "/")


def _has_hint(folder: str) -> bool:
    return _HINT_IN_NAME.search(posixpath.basename(folder)) is not None


def _may_hold_records(folder: str, last_path: str) -> bool:
    """Rule a folder out by names alone. Dated files are nearly always logs, plans or posts."""
    if is_borrowed(folder) or _OTHER_KIND_OF_NAME.fullmatch(posixpath.basename(folder)):
        return False
    return not _is_dated(last_path) or _has_hint(folder)


def _is_dated(path: str) -> bool:
    name = FILE_NAME.fullmatch(posixpath.basename(path))
    return name is not None and is_date(name["number"])


def _holds_records(context: StoreContext, folder: str, paths: Sequence[str]) -> bool:
    """Tell whether at least half of the folder's first few files are records. It reads as few as it can."""
    if _ADR_NAME.fullmatch(posixpath.basename(folder)):
        return any(map(context.files.exists, paths))  # they may be in any language
    has_hint = _has_hint(folder) and not _is_dated(paths[-1])
    size = min(len(paths), _SAMPLE_SIZE)
    records = others = 0
    for content in _contents(context, paths):
        if _looks_like_record(content, has_hint):
            records += 1
        else:
            others += 1
        if 2 * records >= size or 2 * others > size:
            break
    return records > 0 and records >= others


def _contents(context: StoreContext, paths: Sequence[str]) -> Iterator[str]:
    for path in paths:
        content = context.content(path)
        if content is not None:
            yield content


@lru_cache(maxsize=1024)
def _looks_like_record(content: str, has_hint: bool) -> bool:
    """Tell a record from a plan or a guide. In a folder that is named for decisions, one sign is enough."""
    if not _ANY_SIGN.search(content):
        return False  # this saves parsing it
    record = AdrFile("", content[:_SAMPLE_LENGTH])
    if ADR_TITLE.match(record.outline.title()):
        return True
    headings = [plain(heading.title).lower().strip("0123456789.: ") for heading in record.outline.headings]
    has_decision = any(map(_DECISION_HEADING.fullmatch, headings))
    has_status = status_word(record.status) in _STATUSES
    if has_hint:
        return has_decision or has_status
    has_context = any(heading.startswith("context") for heading in headings)
    has_consequences = "consequences" in headings
    if has_status:
        return has_decision or has_context or has_consequences or record.style is Style.SECTION
    return has_decision and has_context and (has_consequences or "decision outcome" in headings)
