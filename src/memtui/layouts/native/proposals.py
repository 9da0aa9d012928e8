"""Read and format the files in `.memtui/proposals/`."""

from datetime import date

from memtui.layouts.document import Document
from memtui.layouts.native.memories import LAYER_FOLDERS, NAME
from memtui.model.layer import LADDER, Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Justification, Proposal, ProposalKind
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text, with_lf
from memtui.text.display import one_line
from memtui.text.frontmatter import render_header

# A layer may be given by its own name or by its folder's.
_LAYER_NAMES = {name: layer for layer in LADDER for name in (layer.value, LAYER_FOLDERS[layer])}
_NEW_TEXT_LABEL = "Proposed text:\n\n"


def read_proposal(path: str, text: Text) -> ParsedFile:
    document = Document(path, text.content)
    header = document.header
    to = _LAYER_NAMES.get(header.text("to").lower())
    error = ""
    if not header.text("subject"):
        error = f"{path}:1: it names no subject; add `subject: ID` to its header, or reject it"
    elif to is None:
        error = f"{path}:{header.lines.get('to', 1)}: `to` must be one of {', '.join(LADDER)}"
    proposal = Proposal(
        id=document.stem,
        kind=ProposalKind.MOVE,
        title=header.text("subject") or document.stem,
        layout=NAME,
        path=path,
        text=text.content,
        to=to,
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
        error=error,
        new_text=with_lf(document.body).partition(_NEW_TEXT_LABEL)[2],
    )
    return ParsedFile(text, proposals=(proposal,), findings=tuple(document.findings))


def format_proposal(
    subject: Memory, to: Layer, author: str, justification: Justification, today: date, new_text: str = ""
) -> str:
    header = render_header(
        {
            "subject": subject.id,
            "subject_sha256": subject.hash,
            "to": to.value,
            "workstream": justification.workstream,
            "author": author,
            "created": today.isoformat(),
            "why": justification.why,
            "sources": list(justification.sources),
            "enforced_by": justification.enforced_by,
            "supersedes": list(justification.supersedes),
        }
    )
    if new_text:
        return header + _NEW_TEXT_LABEL + new_text
    return header
