"""Estimate the number of o200k_base tokens in a text, without a tokenizer.

Each character is reduced to a class, and the estimate is a weighted count of classes and of pairs of
neighbours. tests/benchmarks/calibrate_tokens.py fits the weights; docs/figures.md has the errors.
"""

import codecs
import string
from typing import Final

# Tokens per occurrence. Most tokens are whole words, so edges cost much and letters little.
# "a" is a small letter, "A" a capital, "0" a digit, "-" one of -=*# and "." any other ASCII mark.
_ASCII_WEIGHTS: Final = {
    "a": 0.05,
    "A": 0.35,
    "0": 0.44,
    ".": 0.33,
    "-": 0.10,
    "\n": 0.96,
    "a ": 0.74,
    "a\n": 0.71,
    "a.": 0.27,
    "aA": 0.65,
    "a0": 0.73,
    "0a": 0.51,
    "0 ": 0.98,
    ".a": 0.74,
    ".0": 1.19,
    ". ": 0.84,
    "-a": 1.34,
    "-A": 1.41,
    "-0": 1.08,
    "- ": 0.47,
    "\n ": 0.60,
}

# Outside ASCII, the first byte in UTF-8 tells the script well enough. Name: (first bytes, weight).
_SCRIPTS: Final = {
    "accented Latin": (range(0xC2, 0xCE), 1.30),
    "Greek": (range(0xCE, 0xD0), 0.41),
    "Cyrillic": (range(0xD0, 0xD4), 0.25),
    "Hebrew, Arabic": (range(0xD4, 0xE0), 0.39),
    "Indic, Thai": (range(0xE0, 0xE2), 0.38),
    "symbols": (range(0xE2, 0xE3), 0.88),
    "kana, CJK marks": (range(0xE3, 0xE4), 0.65),
    "Han": (range(0xE4, 0xEA), 0.73),
    "Hangul": (range(0xEA, 0xEE), 0.68),
    "full-width forms": (range(0xEE, 0xF0), 0.81),
    "emoji": (range(0xF0, 0xF5), 2.18),
}

# In the order of count_features.
WEIGHTS: Final[dict[str, float]] = {
    **_ASCII_WEIGHTS,
    **{name: weight for name, (_, weight) in _SCRIPTS.items()},
    # On top of "Han": the vocabulary has few words in traditional or rare characters.
    "uncommon Han": 0.70,
}


def _class_table() -> bytes:
    """Map an ASCII byte to its class, and the first byte of any other character to its script's class."""
    table = bytearray(b"." * 256)
    # A class is named by its first member.
    for members in (string.ascii_lowercase, string.ascii_uppercase, string.digits, " \t", "\n", "-=*#"):
        for member in members:
            table[ord(member)] = ord(members[0])
    for first_bytes, _ in _SCRIPTS.values():
        for byte in first_bytes:
            table[byte] = first_bytes[0]
    return bytes(table)


_CLASSES: Final = _class_table()
_PATTERNS: Final = [pattern.encode() for pattern in _ASCII_WEIGHTS]
_ASCII: Final = bytes(range(0x80))
# Continuation bytes are skipped so that a character counts once, and CR because CRLF is one token, like LF.
_SKIPPED: Final = bytes(range(0x80, 0xC0)) + b"\r"
_HAN: Final = _SCRIPTS["Han"][0][0]
# Looked up now because Python loads a codec from disk on first use.
_ENCODE_GB2312: Final = codecs.getencoder("gb2312")
_GB2312_LEVEL_1_ROWS: Final = bytes(range(0xB0, 0xD8))


def _count_common_han(data: bytes) -> int:
    """Count the 3,755 everyday simplified characters. Level 1 of GB 2312 lists them, so we need no table."""
    # Without ASCII every encoded character is two bytes, of which the first is its row.
    encoded, _ = _ENCODE_GB2312(data.translate(None, _ASCII).decode(), "ignore")
    rows = encoded[::2]
    return len(rows) - len(rows.translate(None, _GB2312_LEVEL_1_ROWS))


def count_features(text: str) -> list[int]:
    """Count how often each key of WEIGHTS occurs in `text`."""
    # Rules drawn with box characters merge into long tokens, as ASCII rules do.
    text = text.replace("─", "-").replace("═", "=")
    # A word is charged where it ends, so the last one needs an end too.
    if not text[-1:].isspace():
        text += " "
    data = text.encode("utf-8", "replace")  # A lone surrogate becomes "?".
    classes = data.translate(_CLASSES, _SKIPPED)
    scripts = classes.translate(None, _ASCII)
    counts = [classes.count(pattern) for pattern in _PATTERNS]
    counts += [scripts.count(first_bytes[0]) for first_bytes, _ in _SCRIPTS.values()]
    uncommon_han = scripts.count(_HAN)
    if uncommon_han:
        uncommon_han -= _count_common_han(data)
    counts.append(uncommon_han)
    return counts


def estimate_tokens(text: str) -> int:
    """Estimate the tokens in `text`. The result is 0 if it is empty, and otherwise at least 1."""
    if not text:
        return 0
    counts = count_features(text)
    estimate = sum(count * weight for count, weight in zip(counts, WEIGHTS.values(), strict=True))
    return max(1, round(estimate))
