"""Append a block to a text, and turn a title into a safe name."""

import unicodedata

from memtui.text.regex import Regex
from memtui.text.secrets.detection import without_secrets

# A run of letters and digits in any script, such as "café" or "2030"
_WORD = Regex(r"[^\W_]+")
_RESERVED_ON_WINDOWS = Regex(r"con|prn|aux|nul|com\d|lpt\d")
# File systems limit a name in bytes, not in characters.
_MOST_SLUG_BYTES = 160


def append_block(content: str, block: str, end: str) -> str:
    """Add `block` after one blank line. Its LF line ends become `end`, and `content` is not changed."""
    block = (block.rstrip("\n") + "\n").replace("\n", end)
    if not content or content.endswith(("\n\n", "\n\r\n")):
        return content + block
    if not content.endswith("\n"):
        content += end
    return content + end + block


def slug(title: str, length: int = 60) -> str:
    """Turn a title into a name that is safe for a file on every system, and as part of an id."""
    title = without_secrets(title[: length * 4])  # an id goes into the audit log, which cannot be changed
    title = unicodedata.normalize("NFKC", title).lower().replace("'", "")
    name = "-".join(_WORD.findall(title))
    if len(name) > length:
        whole_words = name[: length + 1].rpartition("-")[0]
        name = whole_words or name[:length]
    name = name.encode()[:_MOST_SLUG_BYTES].decode(errors="ignore")
    if _RESERVED_ON_WINDOWS.fullmatch(name):
        return f"{name}-note"
    return name or "note"
