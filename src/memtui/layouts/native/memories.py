"""One native file as a memory. Its folder gives its layer, and every key is optional."""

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
from memtui.text.dates import ISO_DATE, date_doubt, find_date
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

_LAYERS = {folder: layer for layer, folder in LAYER_FOLDERS.items()}
_TYPED_KEYS = {"id", "title", "description", "kind", "author", "load", "sources", "enforced_by"}
_TYPED_KEYS |= {"created", "verified", "review", "expires", "supersedes", "superseded_by"}


def read_memory(folder: str, path: str, text: Text, today: date, scratch_days: int) -> ParsedFile:
    within = path.removeprefix(folder + "/")
    if within == INDEX:
        content = text.content
        index = Memory(INDEX, "Index", Layer.INDEX, NAME, path, content, content, Load.ALWAYS)
        return ParsedFile(text, (index,))
    archived = within.startswith(ARCHIVE + "/")
    top, _, rest = within.removeprefix(ARCHIVE + "/").partition("/")
    if top not in _LAYERS and not archived:
        message = f"this file is in no layer; move it to {folder}/scratch/ or another layer's folder"
        return ParsedFile(text, findings=(Finding("orphan", path, 1, message, Severity.NOTE),))
    layer = _LAYERS.get(top, Layer.SCRATCH)
    name = (rest if top in _LAYERS else within)[: -len(".md")]
    document = Document(path, text.content)
    header = document.header
    created = _creation(document, text.modified, today)
    verified = document.date("verified")
    if verified and verified > today + timedelta(days=1):
        document.error("bad-date", "verified", f"{verified} is in the future; correct it")
        verified = None
    pinned = header.text("expires").lower() == NEVER
    expires = None if pinned else document.date("expires")
    if layer is Layer.SCRATCH and created and not header.text("expires"):
        expires = days_after(created, scratch_days)
    is_daily = ISO_DATE.fullmatch(document.stem) or (
        find_date(document.stem) and re.search("/logs?/", within)
    )
    status = Status.ARCHIVED if archived else Status.EXPIRED if expires and expires < today else Status.ACTIVE
    if header.text("superseded_by"):
        status = Status.SUPERSEDED
    load = document.choice("load", Load.ALWAYS if layer is Layer.POLICY else Load.ON_DEMAND)
    asks_always = load is Load.ALWAYS and layer is not Layer.POLICY and status is Status.ACTIVE
    if status.is_retired:
        load = Load.ARCHIVE
    elif status is Status.EXPIRED:
        load = Load.NEVER
    kind = header.text("kind").lower() or ("log" if is_daily else "")
    is_start_up_kind = kind in ("lesson", "state") and layer in (Layer.WORKSTREAM, Layer.DECISION)
    memory = Memory(
        id=one_line(header.text("id")) or name,
        title=document.title,
        layer=layer,
        layout=NAME,
        path=path,
        text=text.content,
        body=document.body,
        load=Load.ON_DEMAND if asks_always else load,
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
        other_keys=document.keys_other_than(_TYPED_KEYS),
        topics=header.items("when"),
        loads_by_kind=is_start_up_kind
        and (asks_always or not header.text("load"))
        and not header.items("when"),
        is_directive=kind in ("rule", "directive"),
        asks_always=asks_always,
    )
    return ParsedFile(text, (memory,), findings=tuple(document.findings))


def _creation(document: Document, modified: date | None, today: date) -> date | None:
    """None, with a finding, if the date is in doubt: nothing may expire on such a one."""
    stated, named = document.date("created"), find_date(document.stem)
    created = stated if "created" in document.header.values else named
    if ISO_DATE.search(document.stem) and (
        doubt := date_doubt(document.stem, today, [stated, find_date(document.title), modified])
    ):
        document.findings.append(
            Finding("bad-date", document.path, 1, f"the date in its name {doubt}; rename it")
        )
        return None
    if created and (doubt := date_doubt(str(created), today)):
        document.error("bad-date", "created", f"{doubt}; correct it")
        return None
    return created


def base_of(path: str, folder: str) -> str:
    """Return the one of the layout's folders that the path is in."""
    if path.startswith(STATE_FOLDER + "/"):
        return STATE_FOLDER
    return PRIVATE_NATIVE_FOLDER if path.startswith(PRIVATE_NATIVE_FOLDER + "/") else folder
