"""The places in a text where a secret can stand: after a label, in a URL, in a table, and so on.

This runs on all that memtui prints. Keep each pattern linear, and skip it if a plain search rules it out.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from memtui.text.content import positions_of
from memtui.text.regex import Regex
from memtui.text.secrets.values import (
    is_default_password,
    is_ordinary,
    is_placeholder,
    looks_like_key,
    looks_like_password,
    looks_random,
)


class Slot(NamedTuple):
    """A value that stands where a secret would."""

    kind: str
    start: int
    value: str
    is_secret: bool
    """False if the value looks harmless, such as a placeholder or a word."""
    continues: bool = False
    """True for each line of a private key but the first."""

    @property
    def end(self) -> int:
        return self.start + len(self.value)


def slots_in(text: str) -> Iterator[Slot]:
    """Yield the slots, the most exact kinds first. One value may be yielded more than once."""
    # Unlike `str.lower`, this keeps every character at its position.
    lowered = text.encode("ascii", "replace").lower().decode()
    if "private key" in lowered:
        yield from _private_keys(text)
    if "@" in text:
        yield from _url_passwords(text)
    yield from _prefixed_tokens(text, lowered)
    yield from _command_arguments(text, lowered)
    keyword_starts = [start for word in _KEYWORDS for start in positions_of(word, lowered)]
    if keyword_starts:
        yield from _labelled_values(text, _label_ends(lowered, sorted(keyword_starts)))
        yield from _table_columns(text)


# Private keys

# A line break, perhaps written as \n, then perhaps the mark of a diff or a quote.
_KEY_BREAK = r"(?:(?:\r?\n|(?:\\r)?\\n)(?:-(?!----))?[ \t>]*+){1,3}"
# Perhaps some lines such as "Proc-Type: 4,ENCRYPTED", then one line of base64
_KEY_LINE = (
    rf"(?:{_KEY_BREAK}\+?(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{{0,80}}){{0,3}}"
    rf"(?:{_KEY_BREAK}(?:\+{_KEY_BREAK})?| )([A-Za-z0-9+/=]{{2,}}+)"
)


def _private_keys(text: str) -> Iterator[Slot]:
    """Yield each line of each key. A header with no key below it yields nothing."""
    next_line = re.compile(_KEY_LINE)
    for header in re.finditer(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----", text):
        lines: list[Slot] = []
        position = header.end()
        while found := next_line.match(text, position):
            position = found.end()
            is_short = len(found[1]) < 20
            if is_short and not (lines and _ends_key_line(text, position)):
                break
            lines.append(Slot("a private key", found.start(1), found[1], True, continues=bool(lines)))
        if lines and not re.fullmatch(r"(?i)[+x]+", lines[0].value):
            yield from lines


def _ends_key_line(text: str, position: int) -> bool:
    return bool(re.match(r"[ \t]*(?:[\r\n\\\"]|-----END|$)", text[position : position + 20]))


# Passwords in URLs

# "://user:password@host"
_URL = r"://([^\s:/@]{0,80}):(?!\d+[/?])([^\s/]{3,200}|[\w+/=]{16,200})@([\w.-]+|\[::1\])"
# "user:password@tcp(host"
_GO_DSN = r"(?<![\w.-])([\w.-]{1,80}):([^\s/:]{3,200})@tcp\(([\w.-]+)"
THIS_MACHINE = r"localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal|.+\.localhost"
# "db", "www.example.com" or "shop.test"
SAMPLE_HOST = r"[\w-]+|(?:.+\.)?example(?:\.com|\.org|\.net)?|.+\.test"


def _url_passwords(text: str) -> Iterator[Slot]:
    patterns = [_URL, _GO_DSN] if "@tcp(" in text else [_URL]
    for pattern in patterns:
        for found in re.finditer(pattern, text):
            user, password, host = found.groups()
            if _is_local_default(user, password, host.rstrip(".")):
                continue
            is_secret = len(password) >= 4 and not is_placeholder(password)
            yield Slot("a password in a URL", found.start(2), password, is_secret)


def _is_local_default(user: str, password: str, host: str) -> bool:
    is_default = is_default_password(password) or password in (user, host)
    if re.fullmatch(THIS_MACHINE, host):
        return is_default or is_ordinary(password)
    # A host with no dot is most often a service of Docker Compose.
    return is_default and bool(re.fullmatch(SAMPLE_HOST, host))


# Tokens that their issuer marks with a prefix

_PREFIXED = {
    "an AWS key": r"(?:AKIA|ASIA|ABIA|ACCA)[0-9A-Z]{16}\b",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}",
    "a GitLab token": r"gl(?:pat|dt|rt|ptt|cbt|oas|agent)-[\w-]{20,}(?:\.[0-9a-z]{2}\.?[0-9a-z]{7,9}\b)?",
    "a Slack token": r"(?:xox[abeoprs]|xapp)-[0-9A-Za-z-]{20,}",
    "a JSON web token": r"eyJ[\w-]{10,1000}+\.[\w-]{10,}+\.[\w-]{10,}",
    "a private key": r"AGE-SECRET-KEY-1[0-9A-Z]{50,}",
    "a webhook's secret": (
        r"(?<=hooks\.slack\.com/services/)T\w+/B\w+/\w{20,}|(?<=/api/webhooks/)\d{15,20}/[\w-]{50,}"
    ),
    "an API key": "|".join([
        r"sk-[\w-]{32,}|sk-[A-Za-z0-9]{20,}",  # OpenAI, Anthropic and others
        r"[sr]k_(?:live|test|prod)_\w{16,}|whsec_[\w+/=]{24,}",  # Stripe
        r"AIza[\w-]{35,}|GOCSPX-[\w-]{24,}|ya29\.[\w.-]{30,}",  # Google
        r"(?:hf|npm|gsk|r8|pnu|ntn|sbp|dop_v1|doo_v1|lin_api|rubygems|sntryu|shp(?:at|ca|pa|ss))_[A-Za-z0-9]{30,}",
        r"(?:xai|pplx|pul|tvly)-[A-Za-z0-9]{32,}|dapi[0-9a-f]{32}|dp\.(?:pt|st|ct)\.[\w.-]{40,}",
        r"(?:dckr_pat_|sb_secret_|pscale_(?:tkn|pw)_|glsa_|PMAK-|xkeysib-|tskey-|hv[sb]\.|fo1_)[\w-]{24,}",
        r"(?:pypi-AgE|ATATT3|ops_eyJ|sntrys_eyJ|glc_eyJ)[\w+/=-]{40,}",
        r"SG\.[\w-]{20,24}\.[\w-]{40,}",  # SendGrid
        r"(?:bot)?\d{8,10}:AA[\w-]{32,34}",  # Telegram
        r"[\w~.]{3}\dQ~[\w~.-]{31,34}",  # Microsoft Entra
    ]),
}  # fmt: skip
# A token starts a word, but may follow the mark of a diff, of emphasis, or a written \n.
_WORD_START = r"(?:(?<![A-Za-z0-9])(?<![A-Za-z0-9]-)|(?<=\\n))"
_ANY_PREFIXED = Regex(
    "(?a)" + _WORD_START + "(?:" + "|".join(f"({pattern})" for pattern in _PREFIXED.values()) + ")"
)
# A name that only looks like a token: "sk-learn-pipeline-for-the-nightly-build2"
_ONLY_WORDS = r"(?:[A-Za-z]{0,14}+\d{0,4}+[_.-])++[A-Za-z]{0,14}\d{0,4}"
# With an "x" for each character that a token may have, a plain search finds the runs that are long enough.
_TOKEN_CHARACTERS_TO_X = str.maketrans(dict.fromkeys("abcdefghijklmnopqrstuvwxyz0123456789_.~+/=:-", "x"))
_LONG_RUN = Regex("x" * 20 + "x*")


def _prefixed_tokens(text: str, lowered: str) -> Iterator[Slot]:
    for run in _LONG_RUN.finditer(lowered.translate(_TOKEN_CHARACTERS_TO_X)):
        for found in _ANY_PREFIXED.finditer(text, run.start(), run.end()):
            assert found.lastindex
            kind = list(_PREFIXED)[found.lastindex - 1]
            is_words = re.fullmatch(_ONLY_WORDS, found[0])
            yield Slot(kind, found.start(), found[0], not is_words and not is_placeholder(found[0]))


# Values after a label, a flag or a header

_KEYWORDS = ("pass", "pwd", "secret", "token", "key", "credential", "auth")
KEYWORD = Regex("|".join(_KEYWORDS))
# "password: ", "token_prod=" or "key for the api is "
_LABEL_END = Regex(
    r"(?P<keyword>pass(?:word|wd|phrase)?|pwd|secret|token|key|credential|auth)"
    r"(?P<suffix>(?:_[a-z0-9]{1,12}){1,2}| \([^()\n]{1,30}\)"
    r"| for(?: (?!is\b|was\b)[\w.-]{1,15}(?=[ :*=])){1,3}|s?)"
    r"(?P<separator>"
    r"[*_`\"'\\\]]{0,4}[ \t]{0,30}(?::=|=>|[:=|>]| - | is:? | was )"
    r"|\?|[*`]{0,3} (?:[?-] )?)"  # `?` stands for any character beyond ASCII, such as a dash
)
# What lies between a separator and its value. The value may be on the next line, or in a block of code.
_GAP = (
    r"(?:[*_]{1,2}(?=\s))?[ \t]{0,60}"
    r"(?:(?:[>|]-?)?\r?\n(?:\s{0,8}```\w{0,10}\r?\n)?[ \t]{0,20}(?=\S{1,300}[ \t]*\r?$))?"
    r"(?:\*\*(?=[\w`]))?"
)
# A value in quotes, or a bare one up to the next space or delimiter
_VALUE = (
    r"(?:\\?(?P<quote>[\"'`])(?P<quoted>[^\s\"'`\\]{3,2000}+)\\?(?P=quote)"
    r"|[\"'`]?(?![A-Za-z_*-]{1,40}[=:](?!=))"  # not another label
    r"(?P<bare>(?:(?!&\w{1,30}=)[^\s\"'`|<>,;\\\u2000-\uffff]){3,2000}+))"
)
_AFTER_LABEL = Regex(_GAP + _VALUE, re.MULTILINE)
_ENDS_IN_FLAG = Regex(r"--[\w-]*$")
_NOT_SECRET_BEFORE = frozenset({
    "cache", "cached", "public", "pub", "publishable", "primary", "foreign", "partition", "sort", "row",
    "object", "s3", "idempotency", "dedup", "dedupe", "lookup", "storage", "translation", "page", "next",
    "continuation", "cancellation", "sync", "design", "site", "host", "gpg", "pgp", "project", "issue",
    "restore", "by", "com",
})  # fmt: skip
_NOT_SECRET_AFTER = frozenset({
    "id", "ids", "name", "file", "path", "dir", "url", "uri", "arn", "ref", "hash", "sha", "sha256",
    "digest", "fingerprint", "count", "length", "limit", "type", "prefix", "version", "header", "env",
    "policy", "endpoint",
})  # fmt: skip
_KINDS_OF_KEY = ("api", "access", "secret", "private", "auth", "account", "master", "encryption", "signing")
_CODE = (
    r"(?:[A-Za-z_$][\w$]*\??\.)+[A-Za-z_$]+\d?!?$"  # settings.db.password
    r"|[A-Za-z_][\w.:]*(?:\(\)|[(\[][\w.]*[)\]]*$)"  # get_password(user)
    r"|\w+://|arn:|~?\.{0,2}/[a-zA-Z.][a-z_.-]+/|.*\.[a-z]{2,5}$"  # an address or a file
)


class _Label(Enum):
    PASSWORD = auto()
    TOKEN = auto()
    VAGUE = auto()
    """Such as a plain "key", which may as well name a hash or an id."""


def _label_ends(lowered: str, keyword_starts: Iterable[int]) -> Iterator[re.Match[str]]:
    end = 0
    for start in keyword_starts:
        found = _LABEL_END.match(lowered, start)
        if found and start >= end:
            end = found.end()
            yield found


def _labelled_values(text: str, label_ends: Iterable[re.Match[str]]) -> Iterator[Slot]:
    position = 0
    for found in label_ends:
        if found.start() < position:
            continue
        after = _AFTER_LABEL.match(text, found.end())
        if not after:
            continue
        group = "quoted" if after["quoted"] else "bare"
        value = after["quoted"] or _less_punctuation(after["bare"])
        if not value or not _is_closed(found["separator"], text, after.end()):
            continue
        before = text[max(0, found.start() - 30) : found.start()]
        is_assigned = found["separator"].strip("*` ") not in ("", "-", "?") or _ENDS_IN_FLAG.search(before)
        is_in_sentence = not is_assigned and not after["quoted"]
        # In "the password manager" nothing stands as a secret, so only an odd value counts.
        if is_in_sentence and is_ordinary(value):
            continue
        label = _label_of(before, found["keyword"], found["suffix"])
        if not label:
            continue
        if is_in_sentence and not re.search(r"\b(?:login|user|username) \S+ $", before):
            label = _Label.VAGUE
        is_variable = found["separator"] == "=" and text[found.start() : found.end()].isupper()
        is_secret = _is_secret(value, label, may_be_word=is_variable or found["separator"] == '":')
        if is_secret or len(value) > 100:
            position = after.end()
        yield Slot(_kind_of(label), after.start(group), value, is_secret)


def _is_closed(separator: str, text: str, end: int) -> bool:
    """Say whether a value fills its XML element, or its cell but for a remark."""
    if separator.endswith("=>"):
        return True
    if separator.endswith(">"):
        return text.startswith("</", end)
    if separator.endswith("|"):
        return bool(re.match(r"\** *(?:[|(\r\n]|$)", text[end : end + 200]))
    return True


def _less_punctuation(value: str) -> str:
    """Take off the full stop, brackets and emphasis that close the sentence or the link around a value."""
    return value.partition("](")[0].rstrip(".:*)]}")


def _kind_of(label: _Label) -> str:
    return "a password" if label is _Label.PASSWORD else "a credential"


def _label_of(before: str, keyword: str, suffix: str) -> _Label | None:
    """Say what a label announces, from its keyword and the words around that. None if it is no secret."""
    words = re.findall(r"[A-Z]?[a-z0-9]+|[A-Z0-9]+", re.sub(r"(?s).*[^\w -]", "", before))
    previous = words[-1].lower() if words else ""
    if previous in _NOT_SECRET_BEFORE or not _NOT_SECRET_AFTER.isdisjoint(suffix.split("_")):
        return None
    if suffix == "s":
        return _Label.TOKEN if keyword == "credential" else _Label.VAGUE
    if keyword == "pass":
        is_login = before.endswith(("_", "--")) or "user" in before.lower()
        return _Label.PASSWORD if is_login else _Label.VAGUE
    if keyword.startswith(("pass", "pwd")):
        return _Label.PASSWORD
    if keyword == "key":
        is_variable = re.search(r"[A-Z0-9]_$", before)
        return _Label.TOKEN if is_variable or previous.endswith(_KINDS_OF_KEY) else _Label.VAGUE
    return _Label.VAGUE if keyword == "auth" else _Label.TOKEN


def _is_secret(value: str, label: _Label, may_be_word: bool = False) -> bool:
    if len(value) < 6 or is_placeholder(value) or re.match(_CODE, value):
        return False
    if label is _Label.VAGUE:
        return looks_like_key(value)
    if label is _Label.TOKEN:
        return len(value) >= 16 and looks_random(value)
    if is_default_password(value):
        return False
    if may_be_word and re.fullmatch(r"[\w-]{8,}", value):
        return value.lower() not in ("required", "optional", "disabled", "undefined", "generated")
    return looks_like_password(value)


# Values in commands

# One word of a command, perhaps in quotes
_ARGUMENT = r"[\"']?([^\s\"'`|<>;\\\u2000-\uffff]{4,2000}+)"
_REST_OF_COMMAND = r"\b[^\n|;]{0,200}? "
# Each has a word that must be in the text, and what comes before the value.
_COMMANDS = [
    ("bearer", _Label.TOKEN, r"[Bb](?:earer|EARER):? +`?"),
    ("authorization", _Label.TOKEN, r"(?i:authorization[\"'*`:= ]{1,8}(?:basic |token |bot )?)"),
    ("curl", _Label.PASSWORD, r"(?<= )(?:-u ?|--user[ =])[\"']?[\w.@+-]{0,80}:"),
    ("mysql", _Label.PASSWORD, rf"mysql\w{{0,8}}{_REST_OF_COMMAND}-p"),
    ("sshpass", _Label.PASSWORD, r"sshpass -p ?"),
    (" login ", _Label.PASSWORD, rf"(?:docker|podman|az) login{_REST_OF_COMMAND}-p "),
    ("redis-cli", _Label.PASSWORD, rf"redis-cli{_REST_OF_COMMAND}-a "),
    ("value:", _Label.TOKEN, r"name: \w{0,40}(?:KEY|TOKEN|SECRET)\s{1,30}value: "),
    ("value:", _Label.PASSWORD, r"name: \w{0,40}PASSWORD\s{1,30}value: "),
    ("https://", _Label.VAGUE, r"https://(?=[\w-]{20,200}@)"),
]  # fmt: skip


def _command_arguments(text: str, lowered: str) -> Iterator[Slot]:
    for word, label, lead in _COMMANDS:
        if word not in lowered:
            continue
        for found in re.finditer(lead + _ARGUMENT, text):
            value = _less_punctuation(found[1].rstrip(","))
            if label is not _Label.PASSWORD:
                value = value.partition("@")[0]
            if value:
                yield Slot(_kind_of(label), found.start(1), value, _is_secret(value, label))


# Columns of tables


def _table_columns(text: str) -> Iterator[Slot]:
    """Yield the cells below a heading such as "Password" or "API key"."""
    if not re.search(r"\|[ :]*--", text):
        return
    labels: dict[int, _Label] = {}
    previous = ""
    start = 0
    for line in text.split("\n"):
        if "|" not in line:
            labels = {}
        elif "--" in line and not line.strip("|-+:> \t\r"):
            labels = _column_labels(previous)
        elif labels:
            yield from _labelled_cells(line, start, labels)
        previous = line
        start += len(line) + 1


def _column_labels(heading_row: str) -> dict[int, _Label]:
    labels = {}
    for column, heading in enumerate(heading_row.split("|")):
        heading = heading.strip("*` \r")[-40:]
        found = re.search(r"(?i)(password|passphrase|secret|token|key|credential)$", heading)
        label = _label_of(heading[: found.start()], found[1].lower(), "") if found else None
        if label:
            labels[column] = label
    return labels


def _labelled_cells(row: str, start: int, labels: dict[int, _Label]) -> Iterator[Slot]:
    for column, cell in enumerate(row.split("|")):
        value = cell.strip("*` \t\r")
        if column in labels and value and " " not in value:
            label = labels[column]
            yield Slot(_kind_of(label), start + cell.index(value), value, _is_secret(value, label))
        start += len(cell) + 1
