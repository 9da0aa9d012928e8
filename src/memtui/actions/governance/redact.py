"""Take a secret out of every copy that memtui holds."""

from contextlib import suppress
from dataclasses import dataclass, field

from memtui.actions.engine import gates
from memtui.actions.engine.open_proposals import carry_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import NotFound, Refused
from memtui.model.change import Check, Edit, Verdict
from memtui.model.layer import Layer
from memtui.model.paths import CONFIG_PATH, LOCAL, keeps_rest
from memtui.model.ports import Unreadable
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.lookup import find_anything, find_entry, store_name
from memtui.snapshot.reading import read_text
from memtui.text.content import Text, text_sha256
from memtui.text.display import counted, some_of
from memtui.text.secrets.detection import secrets_in
from memtui.text.secrets.redaction import Redaction
from memtui.text.secrets.values import is_ordinary
from memtui.text.splice import slug

_SHORTEST = 4


@dataclass(frozen=True)
class Redact(Intent):
    name: str
    """A memory, a proposal, a message, an audit entry, or a file."""
    values: tuple[str, ...] = field(default=(), repr=False)
    """Secrets that no pattern finds."""
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        text = self._text(staging.base)
        redaction = Redaction.pointed_out(text, self._values(text))
        if redaction.is_in(self.reason):
            raise Refused("the reason holds the secret; leave it out")
        _clear_files(staging, redaction)
        voids = _void_entries(staging, redaction)
        _keep_approved_texts(staging, redaction)
        _list_local_copies(staging, redaction)
        _list_what_stays(staging, redaction)
        _list_names(staging, redaction)
        _warn_of_history(staging, redaction, text)
        _warn(staging, "final", "this cannot be undone, nor can the changes that held the secret")
        changed = [edit.path for edit in staging.workspace.edits()]
        staging.needs_confirmation = True
        # A copy that turns up after the preview must be seen before it goes.
        staging.reviewed.append(text_sha256("\n".join(sorted(redaction.values) + changed)))
        staging.extras |= {"voids": tuple(voids), "purges": redaction}
        return Outcome("redact", f"Redact a secret from {counted(len(changed), 'file')}", self.reason)

    def _text(self, snapshot: Snapshot) -> str:
        path = store_name(snapshot, self.name)
        if path in snapshot.parsed_files:
            return snapshot.context.content(path) or ""
        with suppress(NotFound):
            return snapshot.context.content(find_entry(snapshot, self.name).path) or ""
        item = find_anything(snapshot, self.name)
        if isinstance(item, Proposal) and item.subject:
            return f"{item.text}\n{item.subject.text}"
        return item.text

    def _values(self, text: str) -> set[str]:
        values = {secret.value for secret in secrets_in(text)}
        typed = [line.strip() for value in self.values for line in value.splitlines()]
        # The first and last lines of a pasted key are the same for every key.
        values |= {line for line in typed if len(line) >= _SHORTEST and not line.startswith("-----")}
        if not values and any(typed):
            raise Refused(f"the text to redact must have at least {_SHORTEST} characters; give more of it")
        if not values:
            raise Refused(f"no secret was found in {self.name}; give its text with --text")
        return values


def _warn(staging: Staging, name: str, message: str) -> None:
    staging.check([Check(name, Verdict.WARNING, message)])


def _contents(snapshot: Snapshot) -> dict[str, str]:
    return {
        path: parsed_file.source.content
        for path, parsed_file in snapshot.parsed_files.items()
        if parsed_file.source
    }


def _clear_files(staging: Staging, redaction: Redaction) -> None:
    for path, content in _contents(staging.base).items():
        cleared = redaction.apply(content)
        if cleared == content:
            continue
        locks = [layout.why_locked(path) for layout in staging.layouts if layout.why_locked(path)]
        if locks:
            _warn(staging, "copy", f"{path} keeps its copy: {locks[0]}")
            continue
        staging.workspace.write(path, cleared)
        new_memories = read_text(staging.layouts, path, Text(cleared)).memories
        for old, new in zip(staging.base.by_path.get(path, ()), new_memories, strict=False):
            if old.text != new.text:
                staging.check(gates.change_gates(staging, old))
                staging.record(new, old if old.id == new.id else None)
                carry_proposals(staging, old, new)


def _void_entries(staging: Staging, redaction: Redaction) -> list[str]:
    """Remove the parts of audit entries that hold the secret. Return the digests of those parts."""
    context = staging.base.context
    voids: list[str] = []
    for entry in context.audit.entries:
        text, digests = context.trust.voided(staging.workspace.content(entry.path), redaction)
        if digests:
            staging.workspace.write(entry.path, text)
            staging.check(gates.owner_gate(context, staging.actor, Layer.POLICY, path=CONFIG_PATH))
        if redaction.is_in(text):
            _warn(staging, "copy", f"the header of {entry.path} has it, and cannot change")
        voids += digests
    return voids


def _keep_approved_texts(staging: Staging, redaction: Redaction) -> None:
    """Keep each approved text whose only copy is in an entry that is voided."""
    voided = {edit.path for edit in staging.workspace.edits()}
    entries = [entry for entry in staging.base.context.audit.entries if entry.path in voided]
    lost = {diff.after_sha256 for entry in entries for diff in entry.files + entry.kept}
    for text in staging.base.context.approvals.texts.values():
        if text.hash in lost and text.text and not redaction.is_in(text.text):
            staging.kept[text.hash] = Edit(text.path, None, Text(text.text))


def _list_local_copies(staging: Staging, redaction: Redaction) -> None:
    """Name the files that the writer will purge. They are in no diff, since no edit is made to them."""
    for path in staging.workspace.walk(LOCAL):
        with suppress(Unreadable):
            if redaction.is_in(staging.workspace.content(path)):
                fate = "loses the secret" if keeps_rest(path) else "holds the secret, and is deleted"
                _warn(staging, "local", f"{path} {fate}")


def _list_what_stays(staging: Staging, redaction: Redaction) -> None:
    """Say where the same letters are left alone, since only the person knows if they are the secret."""
    paths = [*_contents(staging.base), *(entry.path for entry in staging.base.context.audit.entries)]
    left = [path for path in paths if redaction.is_left_in(staging.workspace.content(path))]
    if left:
        _warn(
            staging,
            "word",
            f"the same text stays as an ordinary word, or as part of one, in {some_of(left)}; "
            "if it is the secret there, redact that file with --text",
        )


def _list_names(staging: Staging, redaction: Redaction) -> None:
    """Warn of a file that was named after a title with the secret in it."""
    slugs = [slug(value)[:24] for value in redaction.values if not is_ordinary(value)]
    for path in staging.base.parsed_files:
        if any(len(part) >= 8 and part in path.lower() for part in slugs):
            _warn(staging, "copy", f"the name of {path} has it; rename the file")


def _warn_of_history(staging: Staging, redaction: Redaction, text: str) -> None:
    wanted = redaction.search_texts(text)
    for edit in staging.workspace.edits():
        if edit.before:
            wanted |= redaction.search_texts(edit.before.content)
    history = staging.base.context.history
    commits = list(dict.fromkeys(commit.sha for one in sorted(wanted) for commit in history.holding(one)))
    if commits:
        advice = "revoke the secret, and rewrite or accept that"
        _warn(staging, "history", f"git history still has it, in {some_of(commits)}; {advice}")
