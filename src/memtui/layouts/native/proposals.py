"""Read and format the files in `.memtui/proposals/`."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from itertools import chain, repeat

from memtui.layouts.document import Document
from memtui.layouts.native.memories import LAYER_FOLDERS, NAME
from memtui.model.change import Actor
from memtui.model.curation import Cited, Claim, Curation, CurationAction
from memtui.model.destination import Destination
from memtui.model.layer import LADDER, Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Justification, Proposal, ProposalKind
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text, with_lf
from memtui.text.display import one_line
from memtui.text.frontmatter import Header, render_header

# A layer may be given by its own name or by its folder's.
_LAYER_NAMES = {name: layer for layer in LADDER for name in (layer.value, LAYER_FOLDERS[layer])}
_NEW_TEXT_LABEL = "Proposed text:\n\n"
_DESTINATION_KEYS = ("into", "file", "when", "section", "title")

HeaderKeys = dict[str, str | list[str]]


def read_proposal(path: str, text: Text) -> ParsedFile:
    document = Document(path, text.content)
    header = document.header
    proposal = Proposal(
        id=document.stem,
        kind=ProposalKind.MOVE,
        title=header.text("subject") or document.stem,
        layout=NAME,
        path=path,
        text=text.content,
        to=_LAYER_NAMES.get(header.text("to").lower()),
        subject_name=header.text("subject"),
        subject_sha256=header.text("subject_sha256"),
        author=one_line(header.text("author")),
        created=document.date("created"),
        justification=Justification(
            workstream=header.text("workstream"),
            sources=header.items("sources"),
            why=header.text("why"),
            enforced_by=header.text("enforced_by"),
            supersedes=header.items("supersedes"),
        ),
        held=bool(header.text("held")),
        new_text=with_lf(document.body).partition(_NEW_TEXT_LABEL)[2],
        run=one_line(header.text("run")),
        drafted_by=one_line(header.text("drafted_by")),
    )
    if header.text("action"):
        proposal = _as_curation(proposal, header)
    elif not proposal.subject_name:
        error = f"{path}:1: it names no subject; add `subject: ID` to its header, or reject it"
        proposal = replace(proposal, error=error)
    elif proposal.to is None:
        proposal = replace(proposal, error=_must_be_one_of(path, header, "to", LADDER))
    return ParsedFile(text, proposals=(proposal,), findings=tuple(document.findings))


def _must_be_one_of(path: str, header: Header, key: str, choices: Iterable[str]) -> str:
    return f"{path}:{header.lines.get(key, 1)}: `{key}` must be one of {', '.join(choices)}"


def _as_curation(proposal: Proposal, header: Header) -> Proposal:
    path = proposal.path
    title = one_line(header.text("summary")) or proposal.title
    proposal = replace(proposal, kind=ProposalKind.CURATION, title=title)
    for key, choices in (("action", CurationAction), ("claim", Claim), ("to", _LAYER_NAMES)):
        if header.text(key).lower() not in ("", *choices):
            return replace(proposal, error=_must_be_one_of(path, header, key, choices))
    cited = _read_cited(header, "subjects")
    if not cited:
        error = f"{path}:1: it names no subject; add `subjects: [ID]` to its header, or reject it"
        return replace(proposal, error=error)
    destination = Destination(
        to=proposal.to,
        paths=header.items("paths"),
        **{key: header.text(key) for key in _DESTINATION_KEYS},
    )
    counterpart = next(iter(_read_cited(header, "keeps")), None)
    claim = Claim(header.text("claim").lower()) if header.text("claim") else None
    curation = Curation(CurationAction(header.text("action").lower()), cited, destination, claim, counterpart)
    return replace(proposal, curation=curation)


def _read_cited(header: Header, key: str) -> tuple[Cited, ...]:
    ids = header.items(key)
    hashes = chain(header.items(f"{key}_sha256"), repeat(""))
    return tuple(Cited(memory_id, sha256) for memory_id, sha256 in zip(ids, hashes, strict=False))


def move_keys(subject: Memory, to: Layer) -> HeaderKeys:
    """Return the keys that ask for a move to another layer, or for an edit."""
    return {"subject": subject.id, "subject_sha256": subject.hash, "to": to.value}


def curation_keys(curation: Curation) -> HeaderKeys:
    destination = curation.destination
    kept = [curation.counterpart] if curation.counterpart else []
    return {
        "action": curation.action.value,
        "subjects": [cited.id for cited in curation.cited],
        "subjects_sha256": [cited.sha256 for cited in curation.cited],
        "claim": str(curation.claim or ""),
        "keeps": [cited.id for cited in kept],
        "keeps_sha256": [cited.sha256 for cited in kept],
        "to": str(destination.to or ""),
        "paths": list(destination.paths),
        **{key: getattr(destination, key) for key in _DESTINATION_KEYS},
    }


def format_proposal(
    request: HeaderKeys, author: Actor, justification: Justification, today: date, new_text: str = ""
) -> str:
    """Return a proposal's file. `request` has the keys that say what it asks for."""
    header = render_header(
        {
            **request,
            "workstream": justification.workstream,
            "author": author.name,
            "created": today.isoformat(),
            "run": request.get("run") or author.run,
            "why": justification.why,
            "sources": list(justification.sources),
            "enforced_by": justification.enforced_by,
            "supersedes": list(justification.supersedes),
        }
    )
    if new_text:
        return header + _NEW_TEXT_LABEL + new_text
    return header
