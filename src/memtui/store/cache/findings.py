"""What the health checks found, kept between runs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from memtui.model.finding import Finding
from memtui.store.cache import files as cache_files
from memtui.store.cache.codec import Encoder, decode_instance

_NAME = "findings"


def recall_findings(root: Path, key: object) -> dict[str, list[Finding]]:
    """Return the findings by their finder's name, if they were saved with an equal `key`."""
    saved = cache_files.load(root, _NAME)
    if not saved:
        return {}
    digest, by_finder = saved
    if digest != cache_files.key_digest(key):
        return {}
    return {name: list(map(decode_instance, encoded)) for name, encoded in by_finder.items()}


def save_findings(root: Path, key: object, by_finder: Mapping[str, Sequence[Finding]]) -> None:
    encoder = Encoder()
    encoded = {name: list(map(encoder.instance, findings)) for name, findings in by_finder.items()}
    cache_files.save(root, _NAME, (cache_files.key_digest(key), encoded))
