"""What was learned from the transcripts, kept between runs and after their clients delete them.

Unlike the other caches, it cannot always be made again, so a new version of memtui goes on using it.
"""

from contextlib import suppress
from pathlib import Path

from msgspec import MsgspecError, msgpack

from memtui.model.transcripts import Transcript
from memtui.store import atomic
from memtui.store.cache import files as cache_files

Transcripts = dict[bytes, Transcript]
"""By the file's path, which need not be UTF-8."""


def recall_transcripts(project: Path) -> Transcripts:
    with suppress(OSError, MsgspecError, ValueError):
        return msgpack.decode(_path(project).read_bytes(), type=Transcripts)
    return {}


def save_transcripts(project: Path, transcripts: Transcripts) -> None:
    path = _path(project)
    with suppress(OSError, UnicodeEncodeError):
        atomic.put_over(atomic.write_temporary(path, msgpack.encode(transcripts), mode=0o600), path)


def _path(project: Path) -> Path:
    """Return the file's path. It is in a folder of its own, so that clearing a store's caches leaves it."""
    path = cache_files.path_of(project, "v1")
    return path.parent / "transcripts" / path.name
