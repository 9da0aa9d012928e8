"""Add to a text in its own line ends, and name things safely."""

import re
import unicodedata

from memtui.text.secrets.detection import without_secrets

_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def append_block(content: str, block: str, end: str) -> str:
    """`block`, which has LF ends, after one blank line. Only ever adds."""
    block = (block.rstrip("\n") + "\n").replace("\n", end)
    if not content or content.endswith(("\n\n", "\n\r\n")):
        return content + block
    return content + (end if content.endswith("\n") else end * 2) + block


def slug(title: str, length: int = 60) -> str:
    """Turn a title into a name that is safe for a file on every system, and as part of an id."""
    title = without_secrets(title[: length * 4])  # an id goes into the audit log, which cannot be changed
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", title).lower().replace("'", ""))
    joined = "-".join(words)
    if len(joined) > length:
        joined = joined[: length + 1].rpartition("-")[0] or joined[:length]
    joined = joined.encode()[:160].decode(errors="ignore")
    return f"{joined}-note" if _RESERVED_ON_WINDOWS.fullmatch(joined) else joined or "note"
