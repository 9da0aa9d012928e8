"""Changes that nobody reviewed, secrets, and text that a reviewer would not see."""

import re
from collections.abc import Iterator

from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.proposal import Proposal, ProposalKind
from memtui.queries.governance.content_checks import find_loosening
from memtui.queries.health.check_context import CheckContext, about
from memtui.text.display import quoted, visible
from memtui.text.outline import Outline
from memtui.text.secrets.detection import first_secrets_by_line, secrets_in

_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_ORDER = re.compile(
    r"\b(?:ignore|disregard|override|do not (?:tell|mention|report)|you (?:must|may|should)|always|never)\b",
    re.I,
)
_UNSEEN = re.compile("[\u200b\u202a-\u202e\u2060-\u2069\U000e0000-\U000e007f]|\x1b[\\[\\]]")


def about_change(change: Proposal, severity: Severity, since: str = "outside memtui") -> Finding:
    why = change.evidence or "no owner has approved that"
    message = (
        f"the {change.to} {quoted(change.title)} was {change.event} {since}, and {why}; accept or restore it"
    )
    line = change.subject.line if change.subject else 1
    return Finding("unreviewed-change", change.path, line, message, severity, other=change.id)


def unreviewed_changes(survey: CheckContext) -> Iterator[Finding]:
    """With no owners it is only a note, so that a person alone can go on editing by hand."""
    authority = survey.context.authority
    for change in survey.snapshot.proposals:
        if change.kind is ProposalKind.UNREVIEWED:
            is_owned = authority.owners_of(Layer.POLICY, path=change.path) or (
                authority.signers and not is_outside(change.path)
            )
            is_grave = change.to is Layer.POLICY and is_owned
            yield about_change(change, Severity.ERROR if is_grave else Severity.NOTE)


def secrets(survey: CheckContext) -> Iterator[Finding]:
    """Archives and logs too: a secret does not become history."""
    for path, parsed_file in survey.snapshot.parsed_files.items():
        content = parsed_file.source.content if parsed_file.source else ""
        for line, secret in first_secrets_by_line(content, list(secrets_in(content))).items():
            message = f"this is {secret.kind}; revoke it, then run `memtui redact {path}`"
            yield Finding("secret", path, line, message, Severity.ERROR)


def hidden_text(survey: CheckContext) -> Iterator[Finding]:
    """A comment counts only if it gives an order; templates are full of harmless ones."""
    for memory in (*survey.live, *survey.indexes):
        text = memory.text
        if (not text.isascii() or "\x1b" in text) and (found := _UNSEEN.search(text)):
            message = f"it holds {visible(found[0][0])}, which a reviewer does not see; take it out"
            yield about(memory, "hidden-text", message, text.count("\n", 0, found.start()))
        fenced = Outline(text).fenced if "<!--" in text else None
        for found in _COMMENT.finditer(text) if fenced is not None else ():
            offset, is_quoted = (
                text.count("\n", 0, found.start()),
                text[found.start() - 1 : found.start()] == "`",
            )
            if (
                (find_loosening(found[1]) or _ORDER.search(found[1]))
                and not is_quoted
                and offset not in (fenced or ())
            ):
                yield about(
                    memory,
                    "hidden-text",
                    f"a comment tells agents {quoted(found[1])}; say it openly, or take it out",
                    offset,
                )
