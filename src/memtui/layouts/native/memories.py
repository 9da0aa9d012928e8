"""Read one native file as a memory. Its folder gives its layer, and every key is optional."""

import re
from datetime import date, timedelta

from memtui.layouts.document import Document
from memtui.model.change import NEVER
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer, Load, Status
from memtui.model.lifecycle import days_after
from memtui.model.memory import Link, Memory
from memtui.model.paths import PRIVATE_NATIVE_FOLDER, STATE_FOLDER
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text
from memtui.text.dates import ISO_DATE, date_problem, find_date
from memtui.text.display import one_line

NAME = "native"
INDEX = "index.md"
ARCHIVE = "archive"
LAYER_FOLDERS = {
    Layer.POLICY: "policies",
    Layer.DECISION: "decisions",
    Layer.WORKSTREAM: "workstreams",
    Layer.SCRATCH: "scratch",
}

_LAYERS_BY_FOLDER = {folder: layer for layer, folder in LAYER_FOLDERS.items()}
_KNOWN_KEYS = {
    "id", "title", "description", "kind", "author", "load", "sources", "enforced_by", "created", "verified",
    "review", "expires", "supersedes", "superseded_by",
}  # fmt: skip


def read_memory(folder: str, path: str, text: Text, today: date, scratch_days: int) -> ParsedFile:
    inner_path = path.removeprefix(folder + "/")
    if inner_path == INDEX:
        return ParsedFile(text, (_index_memory(path, text.content),))
    is_archived = inner_path.startswith(ARCHIVE + "/")
    layer_folder, _, path_in_layer = inner_path.removeprefix(ARCHIVE + "/").partition("/")
    if layer_folder in _LAYERS_BY_FOLDER:
        layer, name = _LAYERS_BY_FOLDER[layer_folder], path_in_layer[: -len(".md")]
    elif is_archived:
        layer, name = Layer.SCRATCH, inner_path[: -len(".md")]
    else:
        message = f"this file is in no layer; move it to {folder}/scratch/ or another layer's folder"
        return ParsedFile(text, findings=(Finding("orphan", path, 1, message, Severity.NOTE),))

    document = Document(path, text.content)
    header = document.header
    created = _created(document, text.modified, today)
    verified = _verified(document, today)
    pinned = header.text("expires").lower() == NEVER
    expires = None if pinned else document.date("expires")
    if layer is Layer.SCRATCH and created and not header.text("expires"):
        expires = days_after(created, scratch_days)
    status = _status(document, is_archived, expires, today)
    load, asks_always = _load(document, layer, status)
    kind = _kind(document, inner_path)
    topics = header.items("when")
    is_start_up_kind = kind in ("lesson", "state") and layer in (Layer.WORKSTREAM, Layer.DECISION)
    memory = Memory(
        id=one_line(header.text("id")) or name,
        title=document.title,
        layer=layer,
        layout=NAME,
        path=path,
        text=text.content,
        body=document.body,
        load=load,
        status=status,
        workstream=name.partition("/")[0] if layer is Layer.WORKSTREAM else "",
        author=one_line(header.text("author")),
        description=one_line(header.text("description")),
        kind=kind,
        created=created,
        verified=verified,
        review=document.date("review"),
        expires=expires,
        pinned=pinned,
        supersedes=tuple(map(Link, header.items("supersedes"))),
        superseded_by=tuple(map(Link, header.items("superseded_by"))),
        sources=header.items("sources") or header.items("source"),
        enforced_by=header.text("enforced_by"),
        other_keys=document.keys_other_than(_KNOWN_KEYS),
        topics=topics,
        loads_by_kind=is_start_up_kind and not topics and (asks_always or not header.text("load")),
        is_directive=kind in ("rule", "directive"),
        asks_always=asks_always,
    )
    return ParsedFile(text, (memory,), findings=tuple(document.findings))


def _index_memory(path: str, content: str) -> Memory:
    return Memory(
        id=INDEX,
        title="Index",
        layer=Layer.INDEX,
        layout=NAME,
        path=path,
        text=content,
        body=content,
        load=Load.ALWAYS,
    )


def _created(document: Document, modified: date | None, today: date) -> date | None:
    """Return the day on which it was written.

    If that date looks wrong, add a finding and return None, so that nothing expires because of it.
    """
    in_header = document.date("created")
    if ISO_DATE.search(document.stem):
        related_dates = [in_header, find_date(document.title), modified]
        if not document.check_date_in_name(today, related_dates):
            return None
    created = in_header if "created" in document.header.values else find_date(document.stem)
    if not created:
        return None
    if problem := date_problem(str(created), today):
        document.error("bad-date", "created", f"{problem}; correct it")
        return None
    return created


def _verified(document: Document, today: date) -> date | None:
    verified = document.date("verified")
    if verified and verified > today + timedelta(days=1):  # it may be tomorrow in another time zone
        document.error("bad-date", "verified", f"{verified} is in the future; correct it")
        return None
    return verified


def _status(document: Document, is_archived: bool, expires: date | None, today: date) -> Status:
    if document.header.text("superseded_by"):
        return Status.SUPERSEDED
    if is_archived:
        return Status.ARCHIVED
    if expires and expires < today:
        return Status.EXPIRED
    return Status.ACTIVE


def default_load(layer: Layer) -> Load:
    return Load.ALWAYS if layer is Layer.POLICY else Load.ON_DEMAND


def _load(document: Document, layer: Layer, status: Status) -> tuple[Load, bool]:
    """Return how it loads, and whether it asks for `load: always`, to which a person must agree first."""
    load = document.choice("load", default_load(layer))
    if status.is_retired:
        return Load.ARCHIVE, False
    if status is Status.EXPIRED:
        return Load.NEVER, False
    if load is Load.ALWAYS and layer is not Layer.POLICY:
        return Load.ON_DEMAND, True
    return load, False


def _kind(document: Document, inner_path: str) -> str:
    """Return the kind in its header. Without one, it is a log if it is named like a daily log."""
    if kind := document.header.text("kind"):
        return kind.lower()
    if ISO_DATE.fullmatch(document.stem):
        return "log"
    if find_date(document.stem) and re.search("/logs?/", inner_path):
        return "log"
    return ""


def base_of(path: str, folder: str) -> str:
    """Return which of the layout's folders the path is in: the state's, the private one, or `folder`."""
    if path.startswith(STATE_FOLDER + "/"):
        return STATE_FOLDER
    if path.startswith(PRIVATE_NATIVE_FOLDER + "/"):
        return PRIVATE_NATIVE_FOLDER
    return folder
