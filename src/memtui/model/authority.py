"""Who may approve what: the owners in the config and in CODEOWNERS, and the keys that prove it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field
from functools import lru_cache
from typing import NamedTuple, Protocol

from memtui.frozen import frozen
from memtui.model.audit import AuditEntry
from memtui.model.config import Config, Owners
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.text.globs import matches_whole
from memtui.text.regex import Regex
from memtui.text.secrets.redaction import Redaction

_NO_REPLY = Regex(r"(?:\d+\+)?([\w-]+)@users\.noreply\.github\.com")


class Trust(Protocol):
    """The services from store/ that are needed to check an audit entry."""

    def config_of(self, text: str) -> Config: ...

    def is_signed(self, entry: AuditEntry, keys: Sequence[str]) -> bool: ...

    def voided(self, entry_text: str, redaction: Redaction) -> tuple[str, tuple[str, ...]]:
        """Remove the parts of an audit entry that hold a secret. Return the rest, and their digests."""


class _CodeownersLine(NamedTuple):
    globs: tuple[str, ...]
    names: list[str]


@lru_cache(maxsize=16)
def _parse_codeowners(text: str) -> list[_CodeownersLine]:
    """Return the lines that name owners, last first, since the last that matches wins."""
    parsed = []
    for line in reversed(text.splitlines()):
        without_comment = re.sub(r"(?:^|\s)#.*", "", line)
        words = re.findall(r"(?:\\.|\S)+", without_comment)
        if not words or words[0].startswith(("[", "^[")):  # GitLab's section headings
            continue
        pattern = words[0].replace("\\", "")
        glob = pattern.strip("/")
        if "/" not in pattern.rstrip("/"):
            glob = f"**/{glob}"
        # A pattern that names a folder covers all that is below it, but `docs/*` goes no deeper.
        globs = (glob,) if pattern.endswith("/*") else (glob, f"{glob}/**")
        parsed.append(_CodeownersLine(globs, words[1:]))
    return parsed


def _names_in_codeowners(text: str, path: str) -> list[str]:
    """Return the names that own the path; with no path, all the names."""
    lines = _parse_codeowners(text)
    if not path:
        return [name for line in lines for name in line.names]
    for line in lines:
        if any(matches_whole(glob, path) for glob in line.globs):
            return line.names
    return []


@frozen
class Authority:
    owners: Owners = field(default_factory=Owners)
    signers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    codeowners: str = ""

    def over(self, unreviewed: "Authority") -> "Authority":
        """Combine with settings that nobody has reviewed. They can add a guard, but never lift one."""
        ours, theirs = self.owners, unreviewed.owners
        owners = Owners(
            policy=ours.policy or theirs.policy,
            decision=ours.decision or theirs.decision,
            workstreams=theirs.workstreams | ours.workstreams,
            handles=ours.handles or theirs.handles,
            self_approval=ours.self_approval and theirs.self_approval,
        )
        codeowners = self.codeowners
        if not codeowners and not ours.policy and not ours.decision:
            codeowners = unreviewed.codeowners
        return Authority(owners, self.signers or unreviewed.signers, codeowners)

    def keys_of(self, email: str) -> tuple[str, ...]:
        """Return the public keys of the signer with this address."""
        for address, keys in self.signers.items():
            if address.casefold() == email.casefold():
                return keys
        return ()

    def _from_codeowners(self, path: str) -> list[str]:
        """Return the owners that CODEOWNERS gives. If no address is known, the code host must enforce it."""
        names = _names_in_codeowners(self.codeowners, path)
        emails_by_handle = {name.casefold().lstrip("@"): own for name, own in self.owners.handles.items()}
        emails: list[str] = []
        for name in names:
            if name.startswith("@"):
                emails += emails_by_handle.get(name[1:].casefold(), ())
            else:
                emails.append(name)
        if not emails:
            return []
        return emails + [name for name in names if name.startswith("@")]

    def _from_config(self, layer: str, workstream: str) -> tuple[str, ...]:
        if layer == Layer.POLICY:
            return self.owners.policy
        if layer == Layer.DECISION:
            return self.owners.decision
        by_name = {name.casefold(): emails for name, emails in self.owners.workstreams.items()}
        return by_name.get(workstream.casefold(), ())

    def owners_of(self, layer: str, workstream: str = "", path: str = "") -> list[str]:
        """List who may approve a change to the file. The list is empty if anyone may.

        With no path, it lists everyone who owns some file of that layer, or might.
        """
        if is_outside(path) or layer not in (Layer.POLICY, Layer.DECISION, Layer.WORKSTREAM):
            return []
        owners = list(self._from_config(layer, workstream))
        if self.codeowners and (path or owners):
            owners += self._from_codeowners(path)
        return list(dict.fromkeys(owners))

    def objection(self, entry: AuditEntry, layer: str, path: str, trust: Trust) -> str:
        """Say why the entry's approval of that file does not count, or return ""."""
        owners = self.owners_of(layer, path=path)
        if owners and not is_among(entry.actor_email, owners):
            return f"{entry.actor_name} approved it, but is not an owner"
        needs_key = self.signers and layer == Layer.POLICY and not is_outside(path)
        if needs_key and not trust.is_signed(entry, self.keys_of(entry.actor_email)):
            problem = "wrongly signed" if entry.signature else "not signed"
            return f"the approval in {entry.actor_name}'s name is {problem}"
        return ""


def is_among(email: str, owners: Iterable[str]) -> bool:
    """Tell whether the address is one of the owners'. A GitHub no-reply address also matches its @name."""
    names = {email.casefold()}
    no_reply = _NO_REPLY.fullmatch(email.casefold())
    if no_reply:
        names.add(f"@{no_reply[1]}")
    return not names.isdisjoint(map(str.casefold, owners))
