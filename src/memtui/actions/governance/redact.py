"""Take a secret out of every copy that memtui holds."""

from contextlib import suppress
from dataclasses import field

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction, UndoRule
from memtui.actions.engine.open_proposals import update_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import NotFound, Refused
from memtui.frozen import frozen
from memtui.model.audit_names import REDACT
from memtui.model.change import Edit
from memtui.model.layer import Layer
from memtui.model.paths import CONFIG_PATH, LOCAL, REJECTED, is_kept_after_redaction
from memtui.model.ports import Unreadable
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.lookup import find_anything, find_entry, store_name
from memtui.snapshot.reading import read_text
from memtui.text.content import Text, text_sha256
from memtui.text.display import counted, join_names
from memtui.text.secrets.detection import secrets_in
from memtui.text.secrets.redaction import Redaction
from memtui.text.secrets.values import is_ordinary
from memtui.text.splice import slug

_MIN_LENGTH = 4


@frozen
class Redact(Intent):
    name: str
    """A memory, a proposal, a message, an audit entry, or a file."""
    values: tuple[str, ...] = field(default=(), repr=False)
    """Secrets that no pattern finds."""
    reason: str = ""

    audit = AuditAction(REDACT, needs_signer=True, undo=UndoRule.NEVER, removes_secret=True)

    def stage(self, staging: Staging) -> Outcome:
        text = self._find_text(staging.base)
        redaction = Redaction.pointed_out(text, self._find_secrets(text))
        if redaction.is_in(self.reason):
            raise Refused("the reason holds the secret; leave it out")
        _clear_files(staging, redaction)
        voids = _void_entries(staging, redaction)
        _keep_approved_texts(staging, redaction)
        _warn_of_local_copies(staging, redaction)
        _warn_of_ordinary_words(staging, redaction)
        _warn_of_file_names(staging, redaction)
        _warn_of_history(staging, redaction, text)
        staging.warn("final", "this cannot be undone, and neither can the changes that had the secret")
        changed = [edit.path for edit in staging.workspace.edits()]
        staging.require_confirmation()
        # A copy that turns up after the preview must be seen before it is removed.
        staging.expect_unchanged(text_sha256("\n".join(sorted(redaction.values) + changed)))
        summary = f"Redact a secret from {counted(len(changed), 'file')}"
        return Outcome(summary, self.reason, voids=tuple(voids), purges=redaction)

    def _find_text(self, snapshot: Snapshot) -> str:
        path = store_name(snapshot, self.name)
        if path in snapshot.parsed_files or path in snapshot.context.files.walk(REJECTED):
            return snapshot.context.content(path) or ""
        with suppress(NotFound):
            return snapshot.context.content(find_entry(snapshot, self.name).path) or ""
        item = find_anything(snapshot, self.name)
        if isinstance(item, Proposal) and item.subject:
            return f"{item.text}\n{item.subject.text}"
        return item.text

    def _find_secrets(self, text: str) -> set[str]:
        values = {secret.value for secret in secrets_in(text)}
        typed = [line.strip() for value in self.values for line in value.splitlines()]
        # The first and last lines of a pasted key are the same for every key.
        values |= {line for line in typed if len(line) >= _MIN_LENGTH and not line.startswith("-----")}
        if not values and any(typed):
            raise Refused(f"the text to redact must have at least {_MIN_LENGTH} characters; give more of it")
        if not values:
            raise Refused(f"no secret was found in {self.name}; give its text with --text")
        return values


def _contents(snapshot: Snapshot) -> dict[str, str]:
    contents = {path: file.source.content for path, file in snapshot.parsed_files.items() if file.source}
    for path in snapshot.context.files.walk(REJECTED):
        contents[path] = snapshot.context.content(path) or ""
    return contents


def _clear_files(staging: Staging, redaction: Redaction) -> None:
    for path, content in _contents(staging.base).items():
        cleared = redaction.apply(content)
        if cleared == content:
            continue
        lock = gates.why_locked(staging, path)
        if lock:
            staging.warn("copy", f"{path} keeps its copy: {lock}")
            continue
        staging.workspace.write(path, cleared)
        new_memories = read_text(staging.layouts, path, Text(cleared)).memories
        for old, new in zip(staging.base.by_path.get(path, ()), new_memories, strict=False):
            if old.text != new.text:
                staging.check(gates.change_gates(staging, old))
                staging.entry.record(new, old if old.id == new.id else None)
                update_proposals(staging, old, new)


def _void_entries(staging: Staging, redaction: Redaction) -> list[str]:
    """Remove the parts of audit entries that hold the secret. Return the digests of those parts."""
    context = staging.base.context
    voids: list[str] = []
    for entry in context.audit.entries:
        if not entry.is_shared:  # the writer deletes what holds the secret
            continue
        text, digests = context.trust.voided(staging.workspace.content(entry.path), redaction)
        if digests:
            staging.workspace.write(entry.path, text)
            staging.check(gates.owner_gate(staging, Layer.POLICY, path=CONFIG_PATH))
        if redaction.is_in(text):
            staging.warn("copy", f"the header of {entry.path} has it, and cannot change")
        voids += digests
    return voids


def _keep_approved_texts(staging: Staging, redaction: Redaction) -> None:
    """Log again each approved text whose only copy is in an entry that loses its diffs."""
    voided = {edit.path for edit in staging.workspace.edits()}
    entries = [entry for entry in staging.base.context.audit.entries if entry.path in voided]
    lost = {diff.after_sha256 for entry in entries for diff in entry.files + entry.kept}
    for text in staging.base.context.approvals.texts.values():
        if text.hash in lost and text.text and not redaction.is_in(text.text):
            staging.entry.kept[text.hash] = Edit(text.path, None, Text(text.text))


def _warn_of_local_copies(staging: Staging, redaction: Redaction) -> None:
    """Name the files that the writer will purge. They are in no diff, since no edit is made to them."""
    entries = staging.base.context.audit.entries
    folders = {LOCAL, *(entry.path.rsplit("/", 2)[0] for entry in entries if not entry.is_shared)}
    for path in sorted(path for folder in folders for path in staging.workspace.walk(folder)):
        with suppress(Unreadable):
            if redaction.is_in(staging.workspace.content(path)):
                if is_kept_after_redaction(path):
                    staging.warn("local", f"{path} loses the secret")
                else:
                    staging.warn("local", f"{path} holds the secret, and is deleted")


def _warn_of_ordinary_words(staging: Staging, redaction: Redaction) -> None:
    """Say where the same letters are left alone, since only the person knows if they are the secret."""
    paths = [*_contents(staging.base), *(entry.path for entry in staging.base.context.audit.entries)]
    left = [path for path in paths if redaction.is_left_in(staging.workspace.content(path))]
    if left:
        staging.warn(
            "word",
            f"the same text stays as an ordinary word, or as part of one, in {join_names(left)}; "
            "if it is the secret there, redact that file with --text",
        )


def _warn_of_file_names(staging: Staging, redaction: Redaction) -> None:
    """Warn of a file that was named after a title with the secret in it."""
    # A file name may have only the start of a long secret. A very short one would match by chance.
    slugs = [slug(value)[:24] for value in redaction.values if not is_ordinary(value)]
    for path in staging.base.parsed_files:
        if any(len(part) >= 8 and part in path.lower() for part in slugs):
            staging.warn("copy", f"the name of {path} has it; rename the file")


def _warn_of_history(staging: Staging, redaction: Redaction, text: str) -> None:
    wanted = redaction.search_texts(text)
    for edit in staging.workspace.edits():
        if edit.before:
            wanted |= redaction.search_texts(edit.before.content)
    history = staging.base.context.history
    shas = [commit.sha for search_text in sorted(wanted) for commit in history.commits_with_text(search_text)]
    if shas:
        commits = join_names(list(dict.fromkeys(shas)))
        advice = "revoke the secret. To remove it from there too, rewrite the history"
        staging.warn("history", f"git history still has it, in {commits}; {advice}")
