"""Take a secret out of every copy that memtui holds."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from memtui.actions import gates
from memtui.actions.plan import Intent, Outcome
from memtui.actions.requests import carry_proposals
from memtui.actions.staging import Staging
from memtui.insight.lookup import find_anything, find_entry
from memtui.layouts.registry import read_text
from memtui.model.change import Check, Edit, Verdict
from memtui.model.config import CONFIG_PATH
from memtui.model.credentials import REDACTED, secrets_in
from memtui.model.errors import NotFound, Refused
from memtui.model.layer import Layer
from memtui.model.profile import some_of
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.model.text import Text, counted, text_sha256

_SHORTEST = 4


@dataclass(frozen=True)
class Redact(Intent):
    name: str
    """A memory, a proposal, a message, an audit entry, or a file."""
    values: tuple[str, ...] = field(default=(), repr=False)
    """Secrets that no pattern finds."""
    reason: str = ""

    def _text(self, snapshot: Snapshot) -> str:
        with suppress(NotFound):
            return (
                snapshot.setting.content(
                    self.name if self.name in snapshot.readings else find_entry(snapshot, self.name).path
                )
                or ""
            )
        item = find_anything(snapshot, self.name)
        return item.text + (item.subject.text if isinstance(item, Proposal) and item.subject else "")

    def stage(self, staging: Staging) -> Outcome:
        base, workspace, setting = staging.base, staging.workspace, staging.base.setting
        found = [*(secret.value for secret in secrets_in(self._text(base))), *self.values]
        lines = {
            line.strip() for value in found for line in value.splitlines() if not line.startswith("-----END")
        }
        values = sorted(
            (line for line in lines if len(line) >= _SHORTEST), key=lambda value: (-len(value), value)
        )
        if not values:
            raise Refused(f"no secret was found in {self.name}; give its text with --text")
        staging.needs_confirmation = True
        staging.reviewed.append(text_sha256("\n".join(values)))
        if any(value in self.reason for value in values):
            raise Refused("the reason holds the secret; leave it out")
        for path, reading in base.readings.items():
            if reading.source and any(value in reading.source.content for value in values):
                if locked := next(filter(None, (layout.why_locked(path) for layout in staging.layouts)), ""):
                    staging.check([Check("copy", Verdict.WARNING, f"{path} keeps its copy: {locked}")])
                else:
                    self._clear(staging, path, reading.source.content, values)
        voids: list[str] = []
        for entry in setting.audit.entries:
            text, digests = setting.trust.voided(workspace.content(entry.path), values)
            if digests:
                workspace.write(entry.path, text)
                staging.check(gates.owner_gate(setting, staging.actor, Layer.POLICY, path=CONFIG_PATH))
            if any(value in text for value in values):
                staging.check(
                    [Check("copy", Verdict.WARNING, f"the header of {entry.path} has it, and cannot change")]
                )
            voids += digests
        self._keep_approved_texts(staging, values)
        commits = list(
            dict.fromkeys(commit.sha for value in values for commit in setting.history.holding(value))
        )
        if commits:
            message = (
                f"git history still has it, in {some_of(commits)}; "
                f"revoke the secret, and rewrite or accept that"
            )
            staging.check([Check("history", Verdict.WARNING, message)])
        staging.check(
            [
                Check(
                    "final",
                    Verdict.WARNING,
                    "this cannot be undone, nor can the changes that held the secret",
                )
            ]
        )
        staging.extras |= {"voids": tuple(voids), "purges": tuple(values)}
        return Outcome(
            "redact", f"Redact a secret from {counted(len(workspace.edits()), 'file')}", self.reason
        )

    def _clear(self, staging: Staging, path: str, content: str, values: Sequence[str]) -> None:
        for value in values:
            content = content.replace(value, REDACTED)
        staging.workspace.write(path, content)
        news = read_text(staging.layouts, path, Text(content)).memories
        for old, new in zip(staging.base.by_path.get(path, ()), news, strict=False):
            if old.text != new.text:
                staging.check(gates.keeper_gates(staging, old))
                staging.record(new, old if old.id == new.id else None)
                carry_proposals(staging, old, new)

    def _keep_approved_texts(self, staging: Staging, values: Sequence[str]) -> None:
        """Those whose only copy is in a body that is about to go."""
        voided = {edit.path for edit in staging.workspace.edits()}
        entries = (entry for entry in staging.base.setting.audit.entries if entry.path in voided)
        lost = {diff.after_sha256 for entry in entries for diff in entry.files + entry.kept}
        for text in staging.base.setting.approvals.texts.values():
            if text.hash in lost and text.text and not any(value in text.text for value in values):
                staging.kept[text.hash] = Edit(text.path, None, Text(text.text))
