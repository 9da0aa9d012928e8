"""Read an audit entry from its Markdown file, and check that it was not edited."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from memtui.model.audit import AuditEntry
from memtui.model.change import Subject
from memtui.store.audit.diffs import parse_diffs
from memtui.store.audit.hashing import FREE_TEXT_KEYS, Header, header_hash, text_digest
from memtui.store.audit.header import FORMAT, parse_header
from memtui.store.audit.private_names import restore_private_names
from memtui.store.audit.short_diffs import parse_body, parse_text_in_header
from memtui.text.content import ENCODINGS, with_lf
from memtui.text.diff import FileDiff, with_short_hunks
from memtui.text.display import unescape
from memtui.text.regex import Regex
from memtui.text.twins import Twins

_HEADER_AND_BODY = Regex(r"---\n(.*?\n)---\n(.*)", re.DOTALL)
_LINE_ENDS = {"lf": "\n", "crlf": "\r\n"}
_SUBJECT_TEXT_KEYS = {field.name for field in fields(Subject)} - {"always", "marks"}


class NewerFormat(ValueError):
    """An entry was written by a later memtui."""


def parse_entry(path: str, content: str, private: str = "") -> AuditEntry:
    """Parse an entry and its private part. Raise ValueError if it is no entry; an edited one has `damage`."""
    try:
        parts = split_entry(content)
        if not parts:
            raise ValueError("it has no header")
        header, body = parts
        if header["format"].isdecimal() and int(header["format"]) > FORMAT:
            raise NewerFormat(f"it has format {header['format']}, and this memtui knows format {FORMAT}")
        return _entry(path, header, body, with_lf(private))
    except KeyError as error:
        raise ValueError(f"its header lacks {error}") from None
    except (TypeError, AttributeError):
        raise ValueError("a key in its header has the wrong shape") from None


def split_entry(content: str) -> tuple[Any, str] | None:
    """Return an entry's parsed header and its body, or None if it has no header."""
    match = _HEADER_AND_BODY.match(with_lf(content))
    if not match:
        return None
    return parse_header(match[1]), match[2]


def shared_texts(header: Header, body: str) -> dict[str, str]:
    """Return the texts of the shared file that have a digest, by the digest's name."""
    texts = {name: header.get(name, "") for name in FREE_TEXT_KEYS}
    texts["body"] = body
    return texts


def _entry(path: str, header: Header, body: str, private: str) -> AuditEntry:
    digests = header["digests"]
    salts = header.get("salts") or {}
    texts = shared_texts(header, body)
    if private and text_digest(salts.get("private", ""), private) != digests.get("private"):
        private = ""  # an edited private part is treated as a missing one
    # A redaction removes a text together with its salt.
    redacted = [name for name in digests if name not in salts and not texts.get(name, "").strip()]
    edited = _edited_parts(header, texts, redacted)

    files = [_file(keys) for keys in header["files"]]
    if "body" not in redacted and "body" not in edited:
        is_first_format = header["format"] == "1"
        files = _with_hunks(files, body, private=False) if is_first_format else _with_body(files, body)
    summary = texts["summary"]
    private_names = {}
    if private:
        files = _with_hunks(files, private, private=True)
        heading, names_line, *_ = private.split("\n", 2)
        summary = heading.removeprefix("# ")
        private_names = json.loads(names_line or "{}")

    time = datetime.fromisoformat(header["time"])
    entry = AuditEntry(
        id=unescape(header["id"]),
        time=time if time.tzinfo else time.astimezone(),
        actor=unescape(header["actor"]),
        action=unescape(header["action"]),
        summary=unescape(summary),
        reason=unescape(texts["reason"]),
        subjects=tuple(map(_subject, header["subjects"])),
        files=tuple(file for file in files if not file.kept),
        kept=tuple(file for file in files if file.kept),
        attestations=tuple(map(_subject, header.get("vouches", ()))),
        signature=unescape(header.get("signature", "")),
        confirmed=unescape(header.get("confirmed", "")),
        scope=unescape(header.get("scope", "")),
        folders=tuple(map(unescape, header.get("folders", ()))),
        overrides=tuple(map(unescape, header.get("overrides", ()))),
        undoes=unescape(header.get("undoes", "")),
        parents=tuple(map(unescape, header["parents"])),
        hash=unescape(header["hash"]),
        path=path,
        damage=f"its {' and '.join(edited)} was edited after it was written" if edited else "",
        redacted=tuple(digests[name] for name in redacted),
        voids=tuple(map(unescape, header.get("voids", ()))),
    )
    return restore_private_names(entry, private_names)


def _edited_parts(header: Header, texts: Mapping[str, str], redacted: Collection[str]) -> list[str]:
    """Name the parts of an entry that no longer match their hashes."""
    digests = header["digests"]
    salts = header.get("salts") or {}
    edited = []
    for name, text in texts.items():
        if name in redacted:
            continue
        if name in digests:
            if text_digest(salts.get(name, ""), text) != digests[name]:
                edited.append(name)
        elif text.strip():  # an empty text gets no digest, so this one was added later
            edited.append(name)
    if header_hash(header) != header["hash"]:
        edited.append("header")
    return edited


def _subject(keys: Header) -> Subject:
    return Subject(
        always="always" in keys,
        marks={mark: unescape(value) for mark, value in keys.get("marks", {}).items()},
        **{key: unescape(keys[key]) for key in _SUBJECT_TEXT_KEYS & keys.keys()},
    )


def _file(keys: Header) -> FileDiff:
    encoding, eol = keys.get("encoding", "utf-8"), keys.get("eol", "lf")
    if encoding not in ENCODINGS or eol not in _LINE_ENDS:
        raise ValueError(f"it gives an unknown encoding or line end for {keys['path']}")
    file = FileDiff(
        path=unescape(keys["path"]),
        before_sha256=keys.get("before"),
        after_sha256=keys.get("after"),
        hunks=None,
        encoding=encoding,
        line_end=_LINE_ENDS[eol],
        mode=int(keys["mode"], 8) & 0o777 if "mode" in keys else None,
        private="private" in keys,
        kept="kept" in keys,
        twins=tuple(map(_twins, keys.get("twins", "").split())),
    )
    if "text" in keys:
        return with_short_hunks(file, parse_text_in_header(keys["text"], file.verb == "removed"))
    return file


def _twins(pair: str) -> Twins:
    of_removed, _, of_added = pair.partition("/")
    return Twins(int(of_removed), int(of_added))


def _with_body(files: list[FileDiff], body: str) -> list[FileDiff]:
    """Give their hunks to the shared files whose text the header does not name."""
    positions = [position for position, file in enumerate(files) if not file.private and not file.short]
    all_hunks = parse_body(body, [files[position].line_end for position in positions])
    result = list(files)
    for position, hunks in zip(positions, all_hunks, strict=True):
        result[position] = with_short_hunks(files[position], hunks)
    return result


def _with_hunks(files: list[FileDiff], diffs_text: str, private: bool) -> list[FileDiff]:
    """Give the private files, or the shared ones, their hunks. The text has a block for each, in order."""
    line_ends = [file.line_end for file in files if file.private == private]
    hunks = iter(parse_diffs(diffs_text, line_ends))
    result = []
    for file in files:
        if file.private == private:
            file = replace(file, hunks=next(hunks))
        result.append(file)
    return result
