"""What the health checks found, kept between runs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import MsgspecError, msgpack

from memtui.model.finding import Finding
from memtui.store.cache import files as cache_files

_NAME = "findings"


def recall_findings(root: Path, key: object) -> dict[str, list[Finding]]:
    """Return the findings by their finder's name, if they were saved with an equal `key`."""
    data = cache_files.load(root, _NAME) or b""
    with suppress(MsgspecError):
        digest, by_finder = msgpack.decode(data, type=tuple[bytes, dict[str, list[Finding]]])
        if digest == cache_files.key_digest(key):
            return by_finder
    return {}


def save_findings(root: Path, key: object, by_finder: Mapping[str, Sequence[Finding]]) -> None:
    with suppress(UnicodeEncodeError):  # a finding quotes a text that is not valid UTF-8
        cache_files.save(root, _NAME, msgpack.encode((cache_files.key_digest(key), by_finder)))
