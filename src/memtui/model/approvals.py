"""Which texts of policies and decisions a person stands behind, going by the audit log.

An entry `attestations` for what it does to each: a subject whose `text_sha256` is the new text, if any, and whose
mark `was` is the old. One marked `carried` is approved only if the old text was, and one marked `made_from`
only if all the texts with those hashes were.
"""

from collections.abc import Callable, Iterable
from typing import Self

from memtui.model.audit import PRIVATE_NAME, AuditEntry
from memtui.model.authority import Authority, Trust
from memtui.model.change import Subject
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.paths import CODEOWNERS, CONFIG_PATH
from memtui.model.proposal import Approved

WAS, CARRIED, FOLLOWS, MADE_FROM = "was", "carried", "follows", "made_from"
UNREVIEWED, APPROVED = "unreviewed", "approved"
"""Marks on a memory that is archived with an unreviewed change: its hash with and without that change."""
_BRING_BACK = ("undo", "redo", "restore")
EVERYTHING = "*"
"""The id of the step that starts the watch, with all that its entry lists; or with no text, ends it."""
Key = tuple[str, str, str]
"""A path, a layer and a text's hash."""


def key_of(memory: Memory) -> Key:
    return (memory.path, memory.layer.value, memory.hash)


def inverted(step: Subject) -> Subject:
    was = step.marks.get(WAS, "")
    marks = {**step.marks, WAS: step.text_sha256}
    old = (step.old_id or step.id, step.old_path or step.path, step.old_layer or step.layer)
    return Subject(
        *old, was, False, step.id, step.path, step.layer, marks={k: v for k, v in marks.items() if v}
    )


class Approvals:
    def __init__(
        self, trust: Trust, authority: Authority | None = None, start: Iterable[Approved] = ()
    ) -> None:
        """With an `authority`, every entry is judged by that, and not by the config approved before it."""
        self._trust, self._is_fixed = trust, authority is not None
        self.authority = authority or Authority()
        self.is_watching = False
        self.texts: dict[Key, Approved] = {text.key: text for text in start}
        self.refusals: dict[str, str] = {}
        """By a text's hash, why an entry's word on it did not count."""
        self._left_unapproved: set[Key] = set()
        """Texts that were not approved when a step replaced them. To bring one back does not approve it."""

    def replay(self, entries: Iterable[AuditEntry], text_of: Callable[[str, str], str | None]) -> Self:
        """`text_of` is given a path and a hash."""
        for entry in entries:
            if not entry.damage and entry.attestations:
                # Judged first, because an earlier step of the entry may retire a later one's source.
                verdicts = [self._has_approved_sources(entry, step) for step in entry.attestations]
                for step, has_approved_sources in zip(entry.attestations, verdicts, strict=True):
                    self._take(entry, step, text_of, has_approved_sources)
                is_about_owners = any(
                    {step.path, step.old_path} & {CONFIG_PATH, *CODEOWNERS} for step in entry.attestations
                )
                if is_about_owners and self.is_watching and not self._is_fixed:
                    self._follow_settings(entry)
        return self

    def _has_approved_sources(self, entry: AuditEntry, step: Subject) -> bool:
        """Tell whether nothing that the step's text comes from is known to be unapproved."""
        if entry.action in _BRING_BACK:
            return (step.path, step.layer, step.text_sha256) not in self._left_unapproved
        sources = set(step.marks.get(MADE_FROM, "").split())
        return not sources or sources <= {text.hash for text in self.texts.values()}

    def _take(
        self,
        entry: AuditEntry,
        step: Subject,
        text_of: Callable[[str, str], str | None],
        has_approved_sources: bool,
    ) -> None:
        old = (step.old_path or step.path, step.old_layer or step.layer, step.marks.get(WAS, ""))
        places = [(step.layer, step.path), *[(old[1], old[0])] * bool(old[2])]
        why = next(
            filter(None, (self.authority.objection(entry, *place, self._trust) for place in places)), ""
        )
        if step.id == EVERYTHING:
            if not self.authority.objection(entry, Layer.POLICY, CONFIG_PATH, self._trust):
                self.is_watching = bool(step.text_sha256)
                self.texts = {} if self.is_watching else self.texts
                self._left_unapproved.clear()
        elif why:
            self.refusals[step.text_sha256 or old[2]] = why
        else:
            had = self.texts.pop(old, None)
            if had:
                self._left_unapproved.discard(old)
            elif not self.is_watching:  # while it is watched, no step names an unapproved text as the old one
                self._left_unapproved.add(old)
            is_another_clones = step.path.startswith(PRIVATE_NAME)
            is_approved = has_approved_sources and (had or CARRIED not in step.marks)
            if step.text_sha256 and is_approved and not is_another_clones:
                text = text_of(step.path, step.text_sha256)
                approved = Approved(
                    step.id, step.path, step.layer, step.text_sha256, text, step.marks.get(FOLLOWS), entry.id
                )
                self.texts[approved.key] = approved

    def _follow_settings(self, entry: AuditEntry) -> None:
        texts = {text.path: text.text for text in self.texts.values()}
        if None in (texts.get(path, "") for path in (CONFIG_PATH, *CODEOWNERS)):
            return
        config, had_signers = (
            self._trust.config_of(texts.get(CONFIG_PATH) or ""),
            bool(self.authority.signers),
        )
        self.authority = Authority(
            config.owners, config.signers, next(filter(None, map(texts.get, CODEOWNERS)), "")
        )
        if config.signers and not had_signers:  # or an entry that was dated back would need no key
            why = self.authority.objection(entry, Layer.POLICY, CONFIG_PATH, self._trust)
            for key, text in list(self.texts.items()):
                if text.layer == Layer.POLICY and (why or text.entry != entry.id):
                    self.refusals[self.texts.pop(key).hash] = why or "its approval is not signed"
