"""Give the model what it needs to check approvals: parsed configs, signatures and redacted entries."""

from collections.abc import Sequence

from memtui.model.audit import AuditEntry
from memtui.model.config import Config
from memtui.store.config.loading import parse_config
from memtui.text.secrets.redaction import Redaction


class DiskTrust:
    """The model's `Trust`. It imports its parts late, since most reads use none of them."""

    def config_of(self, text: str) -> Config:
        return parse_config(text).config

    def is_signed(self, entry: AuditEntry, keys: Sequence[str]) -> bool:
        from memtui.store.audit.signing import is_signed

        return is_signed(entry.hash, entry.signature, tuple(keys))

    def voided(self, entry_text: str, redaction: Redaction) -> tuple[str, tuple[str, ...]]:
        from memtui.store.audit.format import remove_secret

        return remove_secret(entry_text, redaction)
