"""Write an audit entry as a Markdown file. docs/formats.md is the specification."""

import json
import secrets
from collections.abc import Callable, Mapping
from dataclasses import asdict

from memtui.model.audit import AuditEntry
from memtui.model.change import Subject
from memtui.store.audit.diffs import render_diffs
from memtui.store.audit.hashing import Header, header_hash, text_digest
from memtui.store.audit.header import FORMAT, render_header
from memtui.store.audit.parsing import shared_texts, split_entry
from memtui.store.audit.private_names import hide_private_names
from memtui.store.audit.short_diffs import render_body, text_in_header
from memtui.text.diff import FileDiff
from memtui.text.display import escape, one_line
from memtui.text.secrets.redaction import Redaction

_PRIVATE_NOTE = "The diffs of the files marked private are kept only by the clone that made them.\n"
_SUBJECT_KEYS_KEPT_IF_EMPTY = ("layer", "text_sha256")


def render_entry(entry: AuditEntry, sign: Callable[[str], str] | None = None) -> tuple[str, str]:
    """Return the text of the shared file, and of the private one or "". `sign` is given the entry's hash."""
    public_summary = entry.public_summary
    entry, private_names = hide_private_names(entry)
    texts = _texts(entry, public_summary, private_names)
    salts = {name: secrets.token_hex(16) for name, text in texts.items() if text or name == "body"}
    header = _header(entry, texts)
    header["digests"] = {name: text_digest(salt, texts[name]) for name, salt in salts.items()}
    header["salts"] = salts
    header["hash"] = header_hash(header)
    if sign:
        header["signature"] = sign(header["hash"])
    return render_header(header) + texts["body"], texts.get("private", "")


def remove_secret(content: str, redaction: Redaction) -> tuple[str, tuple[str, ...]]:
    """Remove each text that holds the secret. Return the new entry, and the digests of those texts."""
    parts = split_entry(content)
    if not parts:
        return content, ()
    header, body = parts
    names = [name for name, text in shared_texts(header, body).items() if redaction.is_in(text)]
    if not names:
        return content, ()
    for name in names:
        header.pop(name, None)
        header["salts"].pop(name, None)  # or a guess at the text could be checked against its digest
    if "body" in names:
        body = ""
    header = {key: value for key, value in header.items() if value != {}}
    return render_header(header) + body, tuple(header["digests"][name] for name in names)


def _texts(entry: AuditEntry, public_summary: str, private_names: Mapping[str, str]) -> dict[str, str]:
    """Return the texts that get a digest: the summary, the reason, the body, and any private part."""
    files = entry.files + entry.kept
    summary = escape(one_line(entry.summary))
    body = render_body([file for file in files if not file.private and not text_in_header(file)])
    private_files = [file for file in files if file.private]
    if not private_files and not private_names:
        return {"summary": summary, "reason": escape(entry.reason), "body": body}
    return {
        "summary": escape(one_line(public_summary)),
        "reason": escape(entry.reason),
        "body": body + _PRIVATE_NOTE,
        "private": f"# {summary}\n{json.dumps(private_names)}\n\n{render_diffs(private_files)}",
    }


def _header(entry: AuditEntry, texts: Mapping[str, str]) -> Header:
    header = _without_empty(
        {
            "format": str(FORMAT),
            "id": entry.id,
            "time": entry.time.isoformat(timespec="seconds"),
            "actor": escape(entry.actor),
            "confirmed": escape(entry.confirmed),
            "action": entry.action,
            "summary": texts["summary"],
            "reason": texts["reason"],
            "scope": escape(entry.scope),
            "overrides": list(entry.overrides),
            "undoes": entry.undoes,
            "voids": list(entry.voids),
        }
    )
    header["subjects"] = [_subject_keys(subject) for subject in entry.subjects]
    if entry.attestations:
        header["vouches"] = [_subject_keys(subject) for subject in entry.attestations]
    header["files"] = [_file_keys(file) for file in entry.files + entry.kept]
    if entry.folders:
        header["folders"] = [escape(folder) for folder in entry.folders]
    header["parents"] = list(entry.parents)
    return header


def _subject_keys(subject: Subject) -> Header:
    keys: Header = {}
    for key, value in asdict(subject).items():
        if key == "marks":
            continue
        if value is True:
            keys[key] = "true"
        elif value or key in _SUBJECT_KEYS_KEPT_IF_EMPTY:
            keys[key] = escape(value or "")
    if subject.marks:
        keys["marks"] = {str(mark): escape(value) for mark, value in subject.marks.items()}
    return keys


def _file_keys(file: FileDiff) -> Header:
    keys = {
        "path": escape(file.path),
        "before": file.before_sha256,
        "after": file.after_sha256,
        "text": text_in_header(file),
    }
    if file.encoding != "utf-8":
        keys["encoding"] = file.encoding
    if file.line_end == "\r\n":
        keys["eol"] = "crlf"
    if file.mode is not None:
        keys["mode"] = f"{file.mode:04o}"
    if file.private:
        keys["private"] = "true"
    if file.kept:
        keys["kept"] = "true"
    if file.hunks:
        keys["twins"] = " ".join(f"{removed}/{added}" for removed, added in file.twins)
    return _without_empty(keys)


def _without_empty(keys: Header) -> Header:
    return {key: value for key, value in keys.items() if value}
