"""An audit entry as a Markdown file, and back. docs/format.md is the specification."""

import hashlib
import json
import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, fields, replace
from datetime import datetime
from typing import Any

from memtui.model.audit import PRIVATE_NAME, AuditEntry
from memtui.model.change import Subject
from memtui.model.config import FORMAT
from memtui.store.audit.diffs import parse_diffs, render_diffs
from memtui.store.audit.private_names import masked, unmasked
from memtui.text import plain_yaml
from memtui.text.content import ENCODINGS, with_lf
from memtui.text.diff import FileDiff
from memtui.text.display import escape, one_line, unescape
from memtui.text.secrets.redaction import Redaction
from memtui.text.twins import Twins

STORE_ROOT, PRIVATE_ROOT = "store", "private"

_FREE_TEXT = ("summary", "reason")
_OUTSIDE_THE_HASH = ("hash", "signature", "salts", *_FREE_TEXT)
_LINE_ENDS = {"lf": "\n", "crlf": "\r\n"}
_PARTS = re.compile(r"---\n(.*?\n)---\n(.*)", re.DOTALL)
_PRIVATE_NOTE = "The diffs of the files marked private are in `.memtui/local/` of the clone that made them.\n"
_PIECE = 2**20

Header = dict[str, Any]


def _digest(salt: str, text: str) -> str:
    """Hash the salt and the trimmed text. It goes in pieces, so that a large text is not copied."""
    start, end = 0, len(text)
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    digest = hashlib.sha256(f"{salt}\n".encode(errors="replace"))
    for position in range(start, end, _PIECE):
        digest.update(text[position : min(position + _PIECE, end)].encode(errors="replace"))
    return digest.hexdigest()


def _hash(header: Header) -> str:
    covered = {key: value for key, value in header.items() if key not in _OUTSIDE_THE_HASH}
    return hashlib.sha256(json.dumps(covered, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def render_entry(entry: AuditEntry, sign: Callable[[str], str] | None = None) -> tuple[str, str]:
    """The shared file, and the private one, which may be empty. `sign` is given the hash."""
    public_summary, (entry, names) = entry.public_summary, masked(entry)
    files = entry.files + entry.kept
    private_diffs = [file for file in files if file.private]
    body = render_diffs([file for file in files if not file.private])
    texts = {"summary": escape(one_line(entry.summary)), "reason": escape(entry.reason), "body": body}
    if private_diffs or names:
        texts["private"] = f"# {texts['summary']}\n{json.dumps(names)}\n\n{render_diffs(private_diffs)}"
        texts["summary"] = escape(one_line(public_summary))
        texts["body"] = body + ("\n" if body else "") + _PRIVATE_NOTE
    salts = {name: secrets.token_hex(16) for name, text in texts.items() if text or name == "body"}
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
    header |= _without_empty({"vouches": [_subject_keys(step) for step in entry.attestations]})
    header["files"] = [_file_keys(file) for file in files]
    header |= _without_empty({"folders": [escape(folder) for folder in entry.folders]})
    header["parents"] = list(entry.parents)
    header["digests"] = {name: _digest(salt, texts[name]) for name, salt in salts.items()}
    header["salts"] = salts
    header["hash"] = _hash(header)
    header |= {"signature": sign(header["hash"])} if sign else {}
    gap = "\n" if texts["body"] else ""
    shared = "".join(["---\n", *_yaml_lines(header), "---\n", gap, texts["body"]])
    return shared, texts.get("private", "")


def voided(content: str, redaction: Redaction) -> tuple[str, tuple[str, ...]]:
    """The entry less each text that holds a secret, with its salt; and the digests of those texts."""
    parts = _PARTS.match(with_lf(content))
    if not parts:
        return content, ()
    header: Any = plain_yaml.parse(parts[1])
    texts = {name: header.get(name, "") for name in _FREE_TEXT} | {"body": parts[2]}
    names = [name for name, text in texts.items() if redaction.is_in(text)]
    if not names:
        return content, ()
    for name in names:
        header.pop(name, None)
        header["salts"].pop(name, None)
    header = {key: value for key, value in header.items() if value != {}}
    text = f"---\n{''.join(_yaml_lines(header))}---\n" + ("" if "body" in names else parts[2])
    return text, tuple(header["digests"][name] for name in names)


def _without_empty(keys: Header) -> Header:
    return {key: value for key, value in keys.items() if value}


def _subject_keys(subject: Subject) -> Header:
    plain = {key: value for key, value in asdict(subject).items() if key != "marks"}
    keys: Header = {key: "true" if value is True else escape(value or "") for key, value in plain.items()}
    keys["marks"] = {str(mark): escape(value) for mark, value in subject.marks.items()}
    return {key: value for key, value in keys.items() if value or key in ("layer", "text_sha256")}


def _file_keys(file: FileDiff) -> Header:
    return _without_empty(
        {
            "root": PRIVATE_ROOT if file.path.startswith(PRIVATE_NAME) else STORE_ROOT,
            "path": escape(file.path),
            "before": file.before_sha256,
            "after": file.after_sha256,
            "encoding": file.encoding,
            "eol": "crlf" if file.line_end == "\r\n" else "lf",
            "mode": file.mode is not None and f"{file.mode:04o}",
            "private": file.private and "true",
            "kept": file.kept and "true",
            "twins": file.hunks and " ".join(f"{removed}/{added}" for removed, added in file.twins),
        }
    )


def _yaml_lines(keys: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    for key, value in keys.items():
        if isinstance(value, dict):
            yield f"{indent}{key}:\n"
            yield from _yaml_lines(value, indent + "  ")
        elif value and isinstance(value, list) and isinstance(value[0], dict):
            yield f"{indent}{key}:\n"
            for item in value:
                yield f"{indent}  - " + "".join(_yaml_lines(item, indent + "    ")).lstrip()
        else:
            yield f"{indent}{key}: {value if key == 'format' else plain_yaml.serialize(value)}\n"


def parse_entry(path: str, content: str, private: str | None) -> AuditEntry:
    """Raises ValueError if it is not an entry at all. One that was only edited comes back with `damage`."""
    parts = _PARTS.match(with_lf(content))
    if not parts:
        raise ValueError("it has no header")
    try:
        return _entry(path, plain_yaml.parse(parts[1]), parts[2], private and with_lf(private))
    except KeyError as error:
        raise ValueError(f"its header lacks {error}") from None
    except (TypeError, AttributeError):
        raise ValueError("a key in its header has the wrong shape") from None


def _entry(path: str, header: Any, body: str, private: str | None) -> AuditEntry:
    digests, salts = header["digests"], header.get("salts") or {}
    texts = {name: header.get(name, "") for name in _FREE_TEXT} | {"body": body}
    if private and _digest(salts.get("private", ""), private) != digests.get("private"):
        private = None
    redacted = [name for name in digests if name not in salts and not texts.get(name, "").strip()]
    altered = [
        name
        for name, text in texts.items()
        if name not in redacted
        and (_digest(salts.get(name, ""), text) != digests[name] if name in digests else text.strip())
    ]
    if _hash(header) != header["hash"]:
        altered.append("header")
    files = [_file(keys) for keys in header["files"]]
    if "body" not in redacted + altered:
        files = _with_hunks(files, body, private=False)
    if private:
        files = _with_hunks(files, private, private=True)
    time = datetime.fromisoformat(header["time"])
    entry = AuditEntry(
        id=unescape(header["id"]),
        time=time if time.tzinfo else time.astimezone(),
        actor=unescape(header["actor"]),
        action=unescape(header["action"]),
        summary=unescape(private.partition("\n")[0].removeprefix("# ") if private else texts["summary"]),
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
        damage=f"its {' and '.join(altered)} was edited after it was written" if altered else "",
        redacted=tuple(digests[name] for name in redacted),
        voids=tuple(map(unescape, header.get("voids", ()))),
    )
    return unmasked(entry, json.loads(private.split("\n")[1] or "{}") if private else {})


def _subject(keys: Header) -> Subject:
    known = {field.name for field in fields(Subject)} - {"always", "marks"}
    return Subject(
        always="always" in keys,
        marks={mark: unescape(value) for mark, value in keys.get("marks", {}).items()},
        **{key: unescape(keys[key]) for key in known & keys.keys()},
    )


def _file(keys: Header) -> FileDiff:
    if keys["encoding"] not in ENCODINGS or keys["eol"] not in _LINE_ENDS:
        raise ValueError(f"it gives an unknown encoding or line end for {keys['path']}")
    return FileDiff(
        unescape(keys["path"]),
        keys.get("before"),
        keys.get("after"),
        None,
        keys["encoding"],
        _LINE_ENDS[keys["eol"]],
        int(keys["mode"], 8) & 0o777 if "mode" in keys else None,
        "private" in keys,
        "kept" in keys,
        tuple(map(_twins, keys.get("twins", "").split())),
    )


def _twins(written: str) -> Twins:
    of_removed, _, of_added = written.partition("/")
    return Twins(int(of_removed), int(of_added))


def _with_hunks(files: list[FileDiff], body: str, private: bool) -> list[FileDiff]:
    hunks = iter(parse_diffs(body, [file.line_end for file in files if file.private == private]))
    return [replace(file, hunks=next(hunks)) if file.private == private else file for file in files]
