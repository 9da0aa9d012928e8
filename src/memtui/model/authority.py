"""Who may rule on what: the owners in the config and in CODEOWNERS, and the keys that prove it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

from memtui.model.audit import AuditEntry
from memtui.model.config import Config, Owners
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.text.globs import compiled
from memtui.text.secrets.redaction import Redaction

_NO_REPLY = re.compile(r"(?:\d+\+)?([\w-]+)@users\.noreply\.github\.com")


class Trust(Protocol):
    """What judging an audit entry needs from outside."""

    def config_of(self, text: str) -> Config: ...

    def is_signed(self, entry: AuditEntry, keys: Sequence[str]) -> bool: ...

    def voided(self, entry_text: str, redaction: Redaction) -> tuple[str, tuple[str, ...]]:
        """An audit entry less the parts that hold a secret, and the digests of those parts."""


@lru_cache(maxsize=16)
def _rules(codeowners: str) -> list[tuple[re.Pattern[str], list[str]]]:
    """The last that matches wins, so they are listed backwards."""
    rules = []
    for line in reversed(codeowners.splitlines()):
        words = re.findall(r"(?:\\.|\S)+", re.sub(r"(?:^|\s)#.*", "", line))
        if words and not words[0].startswith(("[", "^[")):
            pattern = words[0].replace("\\", "")
            start = "" if "/" in pattern.rstrip("/") else "**/"
            below = "" if pattern.endswith("/*") else "(?:/.*)?"
            rules.append((re.compile(compiled(start + pattern.strip("/")).pattern + below), words[1:]))
    return rules


@dataclass(frozen=True)
class Authority:
    owners: Owners = field(default_factory=Owners)
    signers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    codeowners: str = ""

    def over(self, unreviewed: "Authority") -> "Authority":
        """An edit that nobody has reviewed can add a guard where there was none, but never lift one."""
        ours, theirs = self.owners, unreviewed.owners
        owners = Owners(
            ours.policy or theirs.policy,
            ours.decision or theirs.decision,
            theirs.workstreams | ours.workstreams,
            ours.handles or theirs.handles,
            ours.self_approval and theirs.self_approval,
        )
        codeowners = self.codeowners or ("" if ours.policy or ours.decision else unreviewed.codeowners)
        return Authority(owners, self.signers or unreviewed.signers, codeowners)

    def keys_of(self, email: str) -> tuple[str, ...]:
        return next((keys for name, keys in self.signers.items() if name.casefold() == email.casefold()), ())

    def _from_codeowners(self, path: str) -> list[str]:
        """A name whose address is not known is left to the code host."""
        rules = _rules(self.codeowners)
        named = (
            next((names for pattern, names in rules if pattern.fullmatch(path)), [])
            if path
            else [n for _, names in rules for n in names]
        )
        handles = {name.casefold().lstrip("@"): emails for name, emails in self.owners.handles.items()}
        known = [
            email
            for name in named
            for email in (handles.get(name[1:].casefold(), ()) if name[0] == "@" else [name])
        ]
        return known and known + [name for name in named if name[0] == "@"]

    def owners_of(self, layer: str, workstream: str = "", path: str = "") -> list[str]:
        """Empty if anyone may. With no path, all who own some file of that layer, or might."""
        if is_outside(path) or layer not in (Layer.POLICY, Layer.DECISION, Layer.WORKSTREAM):
            return []
        by_workstream = {name.casefold(): names for name, names in self.owners.workstreams.items()}
        by_layer: dict[str, tuple[str, ...]] = {
            Layer.POLICY: self.owners.policy,
            Layer.DECISION: self.owners.decision,
        }
        listed = by_layer.get(layer, by_workstream.get(workstream.casefold(), ()))
        return list(dict.fromkeys([*listed, *(self._from_codeowners(path) if path or listed else ())]))

    def objection(self, entry: AuditEntry, layer: str, path: str, trust: Trust) -> str:
        """Why the entry's word does not count for that file; empty if it does."""
        owners = self.owners_of(layer, path=path)
        if owners and not is_among(entry.actor_email, owners):
            return f"{entry.actor_name} approved it, but is no owner"
        needs_key = self.signers and layer == Layer.POLICY and not is_outside(path)
        if needs_key and not trust.is_signed(entry, self.keys_of(entry.actor_email)):
            return (
                f"the approval in {entry.actor_name}'s name is "
                f"{'wrongly signed' if entry.signature else 'not signed'}"
            )
        return ""


def is_among(email: str, owners: Iterable[str]) -> bool:
    handle = _NO_REPLY.fullmatch(email.casefold())
    return not {email.casefold(), *([f"@{handle[1]}"] if handle else [])}.isdisjoint(
        map(str.casefold, owners)
    )
