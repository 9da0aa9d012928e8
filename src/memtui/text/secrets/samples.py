"""Tell a secret that is probably a sample, or opens only a developer's own machine. It is still masked."""

import re

from memtui.text.regex import Regex
from memtui.text.secrets.forms import SAMPLE_HOST, THIS_MACHINE, Slot
from memtui.text.secrets.values import is_guessable, looks_random

# Parts of the keys that manuals and emulators publish
_PUBLISHED = (
    "eyJzdWIiOiIxMjM0NTY3ODkwI",  # the token on jwt.io
    "eyJpc3MiOiJzdXBhYmFzZS1kZW1v",  # Supabase's local stack
    "ac0974bec39a17e36ba4a6b4",  # the first account of Hardhat and Anvil
    "Eby8vdM02xNOcqFlqUwJ",  # Azurite
    "C2y6yDjf5/R+ob0N8A7C",  # the Cosmos DB emulator
    "550e8400-e29b",  # the usual examples of a UUID
    "123e4567-e89b",
)
_COUNTED_OFF = Regex(r"123456789|abcdefgh|a1b2c3d4|abc123def|abc123xyz|abcdef123", re.IGNORECASE)
_FOR_LOCAL_USE = Regex(
    r"(?<![a-z])(?:local(?:ly|host)?|127\.0\.0\.1|examples?|demo|seed(?:ed)?|test(?:s|ing)?|dev(?:elopment)?"
    r"|default|docker)(?![a-z])",
    re.IGNORECASE,
)
_NAMES_DEV = Regex(r"(?<![a-z])(?:dev|local)(?![a-z])")
_LOCAL_SERVER = r"(?i:\b(?:server|host|data source)=(?:localhost|127\.0\.0\.1)[,:;])"
_FOR_REAL_USE = Regex(r"(?<![a-z])(?:prod(?:uction)?|staging|live)(?![a-z])", re.IGNORECASE)
_CONTEXT_CHARACTERS = 200


def is_sample(secret: Slot, text: str) -> bool:
    value = secret.value
    if any(part in value for part in _PUBLISHED):
        return True
    if _COUNTED_OFF.search(value) and not secret.kind.startswith("a password"):
        return True
    if looks_random(value):
        return False
    around = text[max(0, secret.start - _CONTEXT_CHARACTERS) : secret.start]
    around += text[secret.end : secret.end + _CONTEXT_CHARACTERS].partition("\n")[0]
    if _FOR_REAL_USE.search(around):
        return False
    # A connection string names its server before its password, which the text may give again elsewhere.
    if re.search(rf"{_LOCAL_SERVER}[^\n]{{0,200}}{re.escape(value)}", text):
        return True
    host = re.compile(r"@([\w.-]*\w)").match(text, secret.end)
    if not host:
        return is_guessable(value) and bool(_FOR_LOCAL_USE.search(around) or _NAMES_DEV.search(value))
    if re.fullmatch(THIS_MACHINE, host[1]):
        return True
    return is_guessable(value) and re.fullmatch(SAMPLE_HOST, host[1]) is not None
