"""Judge a value by its looks: a placeholder, a default, an ordinary word, or a random string."""

import re

from memtui.text.regex import Regex

# The words of a name: "my", "API" and "Key" in "myAPIKey"
_WORDS = Regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
# The same, and the numbers too: "ab", "12" and "Cd" in "ab12Cd"
_PIECES = Regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_CHUNKS = Regex(r"[A-Za-z0-9]+")
# Enough letters to be a word: "Order", "order" or "ORDER"
_SPOKEN_WORD = Regex(r"[A-Z][a-z]{2,}|[a-z]{3,}|[A-Z]{4,}")
# Five consonants in a row, or no vowel at all: "xkcdq"
_HARD_TO_SAY = Regex(r"(?i)[^aeiouy]{5}|^[^aeiouy]+$")
# The name of an algorithm, a type or a version: "sha256", "utf-8", "v2"
_TECHNICAL_NAME = r"(?i)(?:argon|base|sha|aes|md|pbkdf|utf|rsa|hmac|oauth|varchar|v)-?\d|[bs]crypt"

_REFERENCE = Regex(
    r"""
      ^\$(?:[{(]|[A-Z_][A-Z0-9_]*\b|[a-z_]+\b|\d$)      # $NAME, ${NAME}, $(command)
    | ^[<{\[(] | ^%(?:\w+%$|[sv(]) | ^\#\{ | ^@\w+@$    # <name>, {{name}}, %NAME%, %s
    | \$\{\w+[}:] | <[\w -]+>
    | \.\.\. | […•] | \*\*\* | [xX]{5} | [xX]{3}$ | 0{10}   # part of it is left out
    """,
    re.VERBOSE,
)
_SELF_NAMING_WORDS = frozenset({
    "pass", "passwd", "password", "passphrase", "pw", "pwd", "secret", "token", "key", "apikey",
    "credentials",
})  # fmt: skip
_FILLER_WORDS = frozenset({
    "a", "access", "admin", "api", "app", "auth", "client", "database", "db", "dev", "example", "here",
    "local", "long", "my", "new", "old", "prod", "random", "root", "sample", "secure", "some", "strong",
    "super", "test", "the", "top", "user", "value", "very",
})  # fmt: skip
_PLACEHOLDER_WORDS = frozenset({
    "your", "yourpassword", "mypassword", "mysecretpassword", "mypass", "mysecret", "supersecret",
    "placeholder", "redacted", "dummy", "fake", "changeme", "changeit", "change", "replace", "insert",
    "todo", "masked", "hidden", "chars", "characters",
})  # fmt: skip
_DEFAULT_PASSWORDS = frozenset({
    "admin", "app", "default", "demo", "dev", "development", "devpass", "devpassword", "docker",
    "elastic", "example", "guest", "keycloak", "local", "mariadb", "minio", "minioadmin", "mongo",
    "mongodb", "mysql", "neo4j", "pass", "password", "postgres", "postgresql", "rabbitmq", "redis",
    "root", "rootpassword", "secret", "test", "testing", "testpass", "testpassword", "user",
})  # fmt: skip


def is_placeholder(value: str) -> bool:
    """Say whether the value only shows where a secret would go, as `${TOKEN}` and `my_secret_pw` do."""
    if _REFERENCE.search(value) or value.endswith(("EXAMPLE", "EXAMPLEKEY")):
        return True
    words = {word.lower() for word in _WORDS.findall(value)}
    if words & _PLACEHOLDER_WORDS and not looks_random(value):
        return True
    if re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", value):  # the name of a variable
        return True
    # "secret_123" is how a manual writes a password, but "Secret123!" is how a person picks one.
    is_written_as_name = value.isalpha() or re.fullmatch(r"[^\W_]+(?:[_-][^\W_]+)+", value)
    names_itself = words & _SELF_NAMING_WORDS and words <= _SELF_NAMING_WORDS | _FILLER_WORDS
    return bool(is_written_as_name and names_itself)


def is_default_password(value: str) -> bool:
    """Say whether a service or a tutorial ships with this password, as with `postgres` or `admin123`."""
    return value.lower().rstrip("0123456789") in _DEFAULT_PASSWORDS


def is_guessable(value: str) -> bool:
    """Say whether it is built on a word that every manual uses, as `Admin123!` and `shop_dev_pw` are."""
    undisguised = re.sub(r"(?i)p[a@4][s$5]{2}w[o0]rd", "password", value)
    words = {word.lower() for word in _WORDS.findall(undisguised)}
    stock_words = words & (_SELF_NAMING_WORDS | _DEFAULT_PASSWORDS)
    return bool(stock_words) and len(words - stock_words - _FILLER_WORDS) <= 1


def is_ordinary(value: str) -> bool:
    """Say whether the value may also occur in a text as an innocent word, name or number."""
    if len(value) < 6:
        return True
    if re.fullmatch(r"[\d.-]+", value):
        return len(value) <= 10
    if re.search(r"[^\w .'-]", value):
        return False
    if re.fullmatch(r"[A-Za-z]+-?\d{1,2}(?:\.\d{1,2}){1,2}", value):  # such as "python3.12"
        return True
    if re.search(r"\d", value):
        # A product with its version, such as "postgres16", is a name.
        return len(value) < 8 or is_default_password(value)
    if _has_random_letters(value):
        return False
    word_count = len(_WORDS.findall(value))
    if word_count <= 2:
        return len(value) <= 24
    # Names in code, such as "order_management_service", are short phrases. A passphrase has more words.
    is_identifier = re.fullmatch(r"[a-z]+(?:[_.-][a-z]+)+", value) is not None
    return word_count == 3 and (len(value) < 16 or is_identifier)


def looks_random(value: str) -> bool:
    """Say whether a machine made the value up. An identifier, a path or a version is made of words."""
    chunks = _CHUNKS.findall(value)
    length = sum(map(len, chunks))
    if length < 12 or _is_camel_case_name(value):
        return False
    longest = max(chunks, key=len)
    # Random text switches often between digits, small letters and capitals.
    switches = len(_PIECES.findall(value)) - len(chunks)
    # A name in one case has dashes or underscores between its words.
    is_one_case = longest.islower() or longest.isupper()
    if _has_random_letters(value) or (is_one_case and len(longest) >= 16 and switches >= 2):
        return True
    spoken = [word for word in _SPOKEN_WORD.findall(value) if not _HARD_TO_SAY.search(word)]
    if sum(map(len, spoken)) > 0.7 * length:
        return False
    if len(longest) >= 20:
        return switches > 0
    return len(longest) >= 8 and switches >= max(4, length / 6)


def _is_camel_case_name(value: str) -> bool:
    """Say whether it is letters only, and ends in three words. An acronym may stand before them."""
    return value.isalpha() and bool(re.search(r"(?:[A-Z][a-z]{2,}){3}$", value[-60:]))


def _has_random_letters(value: str) -> bool:
    return any(len(word) >= 16 and re.search(r"(?i)[^aeiouy]{6}", word) for word in _WORDS.findall(value))


def looks_like_key(value: str) -> bool:
    """Say whether the value is a key even with little to say so. A hash, a UUID or a dated id is not."""
    has_both_cases = re.search(r"[g-z]", value) and re.search(r"[G-SU-Y]", value)
    if len(value) < 20 or not has_both_cases or not re.fullmatch(r"[\w+/-]+=*", value):
        return False
    return max(map(len, _CHUNKS.findall(value))) >= 14 and looks_random(value)


def looks_like_password(value: str) -> bool:
    """Say whether a person chose the value as a password: letters, with digits or signs among them."""
    if len(value) < 6 or not re.search(r"[^\W\d_]", value):
        return False
    if re.match(_TECHNICAL_NAME, value):
        return False
    if re.fullmatch(r"(?:[a-z]+|\d+\+?)(?:[-/](?:[a-z]+|\d+))+", value):  # such as "12-character"
        return False
    return bool(re.search(r"\d|[!@#$%^&*]\w", value)) or looks_random(value)
