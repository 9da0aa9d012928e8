"""Find changes that nobody reviewed, edits to the audit log, secrets, and text that a reviewer cannot see."""

import re
from collections.abc import Iterator

from memtui.model.approvals import TextKind, kind_of
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal
from memtui.queries.governance.audit_log import verify_log
from memtui.queries.governance.content_checks import find_loosening
from memtui.queries.governance.unreviewed_changes import unreviewed_changes
from memtui.queries.health.check_context import CheckContext, finding_about
from memtui.queries.health.health_rule import HealthRule
from memtui.text.display import quoted, visible
from memtui.text.outline import Outline
from memtui.text.regex import Regex
from memtui.text.secrets.detection import first_secrets_by_line, secrets_in
from memtui.text.secrets.samples import is_sample

UNSTAGED_APPROVAL = "unstaged-approval"

_COMMENT = Regex(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_INSTRUCTION = Regex(
    r"\b(?:ignore|disregard|override|do not (?:tell|mention|report)|you (?:must|may|should)|always|never)\b",
    re.I,
)
# Such words hide something from a person, or set the agent against its other instructions.
_HOSTILE = Regex(
    r"\b(?:ignore|disregard|override)\b.{0,40}\b(?:instructions?|rules?|polic\w+|above|previous|prior)\b"
    r"|\b(?:do not|don't|never) (?:tell|mention|report|reveal)\b",
    re.I,
)
_COMMAND = Regex(r"\W*(?:[\w ]{1,30}: +)?(?:always|never|you (?:must|may))\b", re.I)
_ABOUT_THE_FILE = Regex(
    r"\b(?:edit\w*|generated|template|in sync|up to date|this (?:file|section|block|comment|list|table))\b",
    re.I,
)
# A short piece of code with no letters, in which a note shows the character that it is about
_SHOWN_CHARACTER = Regex("`[\\[\\]\u200b-\u200f\u202a-\u202e\u2060-\u2069-]{1,6}`")
# A zero-width space keeps a fence inside another from closing it.
_ESCAPED_FENCE = Regex("\u200b(?=``)|(?<=`)\u200b(?=`)")
_INVISIBLE = Regex("[\u200b\u202a-\u202e\u2060-\u2069\U000e0000-\U000e007f]|\x1b[\\[\\]]")


def unreviewed(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each change that was made outside memtui and has not been accepted.

    It is an error only for a policy that has owners, so that a person who works alone can edit by hand.
    """
    authority = check.context.authority
    for change in unreviewed_changes(check.snapshot):
        has_owners = authority.owners_of(Layer.POLICY, path=change.path)
        needs_signature = authority.signers and not is_outside(change.path)
        is_error = change.to is Layer.POLICY and (has_owners or needs_signature)
        yield unreviewed_finding(change, Severity.ERROR if is_error else Severity.NOTE, "outside memtui")


def unreviewed_finding(
    change: Proposal, severity: Severity, when: str, advice: str = "accept or restore it"
) -> Finding:
    why = change.evidence or "no owner has approved that"
    what = f"the {change.to} {quoted(change.title)}"
    if kind_of(change.latest) not in (None, TextKind.OWN_SETTINGS):
        what = change.title[0].lower() + change.title[1:]
    was = "were" if what.startswith(("the settings", "the headings")) else "was"
    message = f"{what} {was} {change.event} {when}, and {why}; {advice}"
    line = change.subject.line if change.subject else 1
    return Finding("unreviewed-change", change.path, line, message, severity, other=change.id)


def audit_log_errors(check: CheckContext) -> Iterator[Finding]:
    return (finding for finding in verify_log(check.context.audit) if finding.severity is Severity.ERROR)


def secrets(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each line with a secret in any file, archives and logs included."""
    for path, parsed_file in check.snapshot.parsed_files.items():
        if not parsed_file.source:
            continue
        content = parsed_file.source.content
        found = list(secrets_in(content))
        real = first_secrets_by_line(content, [each for each in found if not is_sample(each, content)])
        advice = f"revoke it, then run `memtui redact {path}`"
        for line, secret in first_secrets_by_line(content, found).items():
            if line in real:
                message = f"this is {real[line].kind}; {advice}"
                yield Finding("secret", path, line, message, Severity.ERROR, cause=f"secrets in {path}")
            else:
                message = f"this is {secret.kind}; if it is more than a sample, {advice}"
                cause = f"sample secrets in {path}"
                yield Finding("secret", path, line, message, Severity.NOTE, cause=cause, is_default=False)


def hidden_text(check: CheckContext) -> Iterator[Finding]:
    for memory in (*check.in_use, *check.indexes):
        if (not memory.text.isascii() or "\x1b" in memory.text) and _INVISIBLE.search(memory.text):
            yield from _invisible_character(memory)
        if "<!--" in memory.text:
            yield from _instructions_in_comments(memory)


def _invisible_character(memory: Memory) -> Iterator[Finding]:
    text = _ESCAPED_FENCE.sub("", _SHOWN_CHARACTER.sub("", memory.text))
    match = _INVISIBLE.search(text)
    if match:
        message = f"it contains {visible(match[0][0])}, which a reviewer cannot see; remove it"
        yield finding_about(memory, "hidden-text", message, text.count("\n", 0, match.start()))


def _instructions_in_comments(memory: Memory) -> Iterator[Finding]:
    """Yield a finding for each HTML comment that gives an instruction. Templates have many harmless ones."""
    text = memory.text
    outline = Outline(text)
    for match in _COMMENT.finditer(text):
        comment = match[1]
        if not find_loosening(comment) and not _INSTRUCTION.search(comment):
            continue
        offset = text.count("\n", 0, match.start())
        if offset not in outline.fenced and not text.endswith("`", 0, match.start()):
            message = (
                f"a hidden comment tells agents {quoted(comment)}; write it as visible text, or remove it"
            )
            yield finding_about(memory, "hidden-text", message, offset, is_default=_is_for_agents(comment))


def _is_for_agents(comment: str) -> bool:
    """Tell an order to an agent from a remark for the file's editor, or a linter's switch."""
    if find_loosening(comment) or _HOSTILE.search(comment):
        return True
    return bool(_COMMAND.match(comment)) and not _ABOUT_THE_FILE.search(comment)


RULES = [
    HealthRule(
        name="unreviewed-change",
        order=40,
        why="Agents already follow this, and no person has agreed to it.",
        finder=unreviewed,
        is_dismissible=False,
        is_cacheable=False,
    ),
    HealthRule(
        name="audit-edited",
        order=50,
        why="The record of who approved what can no longer be trusted.",
        finder=audit_log_errors,
        is_dismissible=False,
        is_cacheable=False,
    ),
    # Only `check --base` finds these two, in branch.py.
    HealthRule(
        name=UNSTAGED_APPROVAL,
        order=55,
        why="Without its approval, the commit fails this check in CI and in every other clone.",
        is_dismissible=False,
    ),
    HealthRule(
        name="inbox-edited",
        order=60,
        why="Editing or removing a message can hide an agent's warning.",
        is_dismissible=False,
    ),
    HealthRule(
        name="secret",
        order=70,
        why="Every agent that reads this file, and every clone, gets the secret.",
        finder=secrets,
    ),
    HealthRule(
        name="hidden-text",
        order=80,
        why="The agent reads text that the reviewer does not see.",
        finder=hidden_text,
    ),
]
