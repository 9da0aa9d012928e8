"""Work out from the audit log which texts of policies and decisions a person has approved.

An entry has one attestation for each such text that it changes. An attestation is a Subject whose
`text_sha256` is the new text, if there is one, and whose mark `was` is the old text. With the mark `carried`,
the new text is approved only if the old one was. With `made_from`, it is approved only if the texts with
those hashes were.

Once a person has accepted a store, memtui watches it: a governed text that differs from its approved version
is put in the queue. Release 5b53baa watched fewer files, so a watch that it started is called narrow, and a
later one wide.
"""

import posixpath
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from enum import StrEnum
from typing import Self

from memtui.model.audit import PRIVATE_NAME, AuditEntry
from memtui.model.authority import Authority, Trust
from memtui.model.change import Subject
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.paths import CONFIG_PATH, OWN_SETTINGS
from memtui.model.proposal import Approved

WAS, CARRIED, FOLLOWS, MADE_FROM = "was", "carried", "follows", "made_from"
UNREVIEWED, APPROVED = "unreviewed", "approved"
"""Marks on a memory that is archived with an unreviewed change: its hash with and without that change."""
EVERYTHING = "*"
"""The id of the attestation that starts the watch for unreviewed changes. With no text, it ends the watch."""
WATCH, WIDE = "watch", "wide"
"""A mark on an entry's first attestation. Release 5b53baa, which watched fewer files, did not write it."""
WIDENING = "**"
"""The id of the attestation that adds those files to a watch which that release started."""
Key = tuple[str, str, str]
"""A path, a layer and a text's hash."""
TextLookup = Callable[[str, str], str | None]
"""Returns the text with a given path and hash, or None if this clone does not have it."""


class TextKind(StrEnum):
    """A text that needs approval but is not a memory. Except for OWN_SETTINGS, its id ends in the value."""

    OWN_SETTINGS = "#own"
    """memtui's config, or a CODEOWNERS file."""
    REMAINDER = "#~"
    """The lines of a file that are in none of its entries, such as its title. An agent reads those too."""
    FILE = "#file"
    """A whole file that a reader gets: an import, a skill, a command or an agent's definition."""
    TOOL_SETTINGS = "#settings"
    """The keys of a tool's settings file that matter. See `layouts/tool_settings.py`."""
    LINK = "#link"
    """Its text is the path that it leads to."""


def text_to_approve(kind: TextKind, path: str, text: str) -> Memory:
    """Present such a text as a policy of no layout, so that it is reviewed like any other."""
    return Memory(
        id=path if kind is TextKind.OWN_SETTINGS else path + kind,
        title=_title(kind, path, text),
        layer=Layer.POLICY,
        layout="",
        path=path,
        text=text,
        body=text,
        load=Load.ALWAYS,
    )


def _title(kind: TextKind, path: str, text: str) -> str:
    folder, name = posixpath.split(path)
    if kind is TextKind.FILE and name == "SKILL.md":
        return f"The skill {posixpath.basename(folder)}"
    titles = {
        TextKind.OWN_SETTINGS: path,
        TextKind.REMAINDER: f"The headings and comments of {path}",
        TextKind.FILE: f"The file {path}",
        TextKind.TOOL_SETTINGS: f"The settings in {path}",
        TextKind.LINK: f"The link from {path} to {text.strip()}",
    }
    return titles[kind]


def kind_of(text: Memory | Approved) -> TextKind | None:
    """Return what kind of text this is, or None for a memory."""
    if text.id == text.path and text.path in OWN_SETTINGS:
        return TextKind.OWN_SETTINGS
    return next((kind for kind in TextKind if text.id == text.path + kind), None)


def is_wide(entry: AuditEntry) -> bool:
    """Tell whether the entry was written by a release that watches every governed file."""
    return any(WATCH in attestation.marks for attestation in entry.attestations)


def key_of(memory: Memory) -> Key:
    return (memory.path, memory.layer.value, memory.hash)


def _old_key(attestation: Subject) -> Key:
    path, layer = attestation.old_path or attestation.path, attestation.old_layer or attestation.layer
    return (path, layer, attestation.marks.get(WAS, ""))


def inverted(attestation: Subject) -> Subject:
    """Return the attestation that an undo records: the same change, from the new text to the old."""
    old_path, old_layer, old_hash = _old_key(attestation)
    marks = {**attestation.marks, WAS: attestation.text_sha256}
    return Subject(
        id=attestation.old_id or attestation.id,
        path=old_path,
        layer=old_layer,
        text_sha256=old_hash,
        old_id=attestation.id,
        old_path=attestation.path,
        old_layer=attestation.layer,
        marks={name: value for name, value in marks.items() if value},
    )


class Approvals:
    """The approved texts and the owners in force, after some audit entries have been replayed."""

    def __init__(
        self,
        trust: Trust,
        authority: Authority | None = None,
        start: Iterable[Approved] = (),
        assumed: Iterable[Approved] = (),
    ) -> None:
        """Start from the texts in `start`. A watch that is not wide starts from those in `assumed`.

        If `authority` is given, it judges every entry. If not, the config approved before an entry does.
        """
        self._trust = trust
        self._has_fixed_authority = authority is not None
        self.authority = authority or Authority()
        self.is_watching = False
        self.is_narrow = False
        """The log has no record of the files that release 5b53baa did not watch."""
        self._assumed = {text.key: text for text in assumed}
        self.texts: dict[Key, Approved] = {text.key: text for text in start}
        self.refusals: dict[str, str] = {}
        """For a text's hash, the reason why its approval did not count."""
        self._left_unapproved: set[Key] = set()
        """Texts that were not approved when they were replaced. Bringing one back does not approve it."""

    def replay(self, entries: Iterable[AuditEntry], text_of: TextLookup) -> Self:
        """Apply the attestations of these entries, oldest first, and look up the approved texts."""
        return self.after(entries, text_of).with_texts(text_of)

    def after(self, entries: Iterable[AuditEntry], text_of: TextLookup) -> Self:
        """Return a copy to which these entries have been applied. Only settings are looked up."""
        later = copy(self)
        later.texts = dict(self.texts)
        later.refusals = dict(self.refusals)
        later._left_unapproved = set(self._left_unapproved)
        later._apply_entries(entries, text_of)
        return later

    def with_texts(self, text_of: TextLookup) -> Self:
        """Return a copy that has the approved texts. It is done last, since it may take git."""
        later = copy(self)
        later.texts = dict(self.texts)
        for key, approved in self.texts.items():
            if approved.entry and approved.text is None:
                later.texts[key] = replace(approved, text=text_of(approved.path, approved.hash))
        return later

    def _apply_entries(self, entries: Iterable[AuditEntry], text_of: TextLookup) -> None:
        for entry in entries:
            if entry.damage or not entry.attestations:
                continue
            # These are judged first, because one attestation may retire the source of a later one.
            verdicts = [self._has_approved_sources(entry, attestation) for attestation in entry.attestations]
            for attestation, has_approved_sources in zip(entry.attestations, verdicts, strict=True):
                if attestation.id in (EVERYTHING, WIDENING):
                    self._switch_watch(entry, attestation)
                else:
                    self._apply(entry, attestation, has_approved_sources)
            changes_owners = any(
                each.path in OWN_SETTINGS or each.old_path in OWN_SETTINGS for each in entry.attestations
            )
            if changes_owners and self.is_watching and not self._has_fixed_authority:
                self._update_authority(entry, text_of)

    def _has_approved_sources(self, entry: AuditEntry, attestation: Subject) -> bool:
        """Tell whether nothing that the attested text comes from is known to be unapproved."""
        if entry.meaning.brings_back_text:
            return (attestation.path, attestation.layer, attestation.text_sha256) not in self._left_unapproved
        sources = set(attestation.marks.get(MADE_FROM, "").split())
        return not sources or sources <= {text.hash for text in self.texts.values()}

    def _switch_watch(self, entry: AuditEntry, attestation: Subject) -> None:
        if self.authority.objection(entry, Layer.POLICY, CONFIG_PATH, self._trust):
            return
        if attestation.id == WIDENING:
            self.is_narrow = not attestation.text_sha256
            return
        self.is_watching = bool(attestation.text_sha256)
        self.is_narrow = self.is_watching and not is_wide(entry)
        if self.is_watching:
            self.texts = dict(self._assumed) if self.is_narrow else {}
        self._left_unapproved.clear()

    def _apply(self, entry: AuditEntry, attestation: Subject, has_approved_sources: bool) -> None:
        """Retire the old text and approve the new one, if the entry's actor may do both."""
        old_key = old_path, old_layer, old_hash = _old_key(attestation)
        objection = self.authority.objection(entry, attestation.layer, attestation.path, self._trust)
        if old_hash and not objection:
            objection = self.authority.objection(entry, old_layer, old_path, self._trust)
        if objection:
            self.refusals[attestation.text_sha256 or old_hash] = objection
            return

        was_approved = self.texts.pop(old_key, None) is not None
        if old_hash and not was_approved and CARRIED not in attestation.marks:
            self._retire_file(old_path)
        if was_approved:
            self._left_unapproved.discard(old_key)
        elif not self.is_watching:  # under the watch, no attestation names an unapproved text as the old one
            self._left_unapproved.add(old_key)

        is_approved = has_approved_sources and (was_approved or CARRIED not in attestation.marks)
        is_in_this_clone = not attestation.path.startswith(PRIVATE_NAME)
        if attestation.text_sha256 and is_approved and is_in_this_clone:
            approved = Approved(
                id=attestation.id,
                path=attestation.path,
                layer=attestation.layer,
                hash=attestation.text_sha256,
                text=None,
                follows=attestation.marks.get(FOLLOWS),
                entry=entry.id,
            )
            self.texts[approved.key] = approved

    def _retire_file(self, path: str) -> None:
        """Retire a whole file's text whatever its hash, since its versions may change with no approval."""
        for text in list(self.texts.values()):
            if text.id == path + TextKind.FILE:
                del self.texts[text.key]

    def _update_authority(self, entry: AuditEntry, text_of: TextLookup) -> None:
        """Take the owners and signers from the config and the CODEOWNERS file that are now approved."""
        texts = {
            approved.path: approved.text or text_of(approved.path, approved.hash)
            for approved in self.texts.values()
            if approved.path in OWN_SETTINGS
        }
        config_text, *codeowners_texts = (texts.get(path, "") for path in OWN_SETTINGS)
        if config_text is None or None in codeowners_texts:  # this clone does not have the approved text
            return
        config = self._trust.config_of(config_text)
        codeowners = next((text for text in codeowners_texts if text), "")
        had_signers = bool(self.authority.signers)
        self.authority = Authority(config.owners, config.signers, codeowners)
        if config.signers and not had_signers:
            self._drop_unsigned_policies(entry)

    def _drop_unsigned_policies(self, entry: AuditEntry) -> None:
        """Keep only the policies that `entry` signed. Otherwise a back-dated entry would need no key."""
        objection = self.authority.objection(entry, Layer.POLICY, CONFIG_PATH, self._trust)
        for key, approved in list(self.texts.items()):
            is_assumed = key in self._assumed and not is_wide(entry)
            is_signed = not objection and (approved.entry == entry.id or is_assumed)
            if approved.layer == Layer.POLICY and not is_signed:
                del self.texts[key]
                self.refusals[approved.hash] = objection or "its approval is not signed"
