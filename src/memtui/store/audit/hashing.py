"""The hashes that show whether an audit entry was edited. docs/formats.md is the specification.

Each text in an entry has a salted digest in the header, and the entry's hash covers the digests instead of
the texts. So a text that holds a secret can be removed, with its salt, and the hash stays valid.
"""

import hashlib
import json
from typing import Any

Header = dict[str, Any]

FREE_TEXT_KEYS = ("summary", "reason")
_KEYS_OUTSIDE_THE_HASH = ("hash", "signature", "salts", *FREE_TEXT_KEYS)
_PIECE_SIZE = 2**20


def text_digest(salt: str, text: str) -> str:
    """Hash the salt and the trimmed text. It goes in pieces, so that a large text is not copied."""
    start, end = 0, len(text)
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    digest = hashlib.sha256(f"{salt}\n".encode(errors="replace"))
    for position in range(start, end, _PIECE_SIZE):
        piece = text[position : min(position + _PIECE_SIZE, end)]
        digest.update(piece.encode(errors="replace"))
    return digest.hexdigest()


def header_hash(header: Header) -> str:
    covered = {key: value for key, value in header.items() if key not in _KEYS_OUTSIDE_THE_HASH}
    return hashlib.sha256(json.dumps(covered, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
