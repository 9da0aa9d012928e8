"""Match paths against globs, as rules, the config and CODEOWNERS write them."""

from collections.abc import Callable
from functools import lru_cache

from memtui.text.regex import Regex

# A `**` that is not a whole part of the path, as in `src/**.ts`. People mean it to cross folders too.
_STARS_INSIDE_A_NAME = Regex(r"(?<=[^/*{,])\*{2,}|\*{2,}(?=[^/*},])")
_WORD = Regex(r"[\w-]+")


def matches_whole(pattern: str, path: str) -> bool:
    """Tell whether the pattern matches the whole path, from its start."""
    has_plain_parts = all(part in path for part in _plain_parts(pattern))
    return has_plain_parts and _matcher(pattern)(path)


def matches(pattern: str, path: str) -> bool:
    """Tell whether the pattern matches the path. A pattern with no folder matches in any folder."""
    return matches_whole(pattern if "/" in pattern else f"**/{pattern}", path)


@lru_cache(maxsize=1024)
def _plain_parts(pattern: str) -> list[str]:
    """List the words that every match must hold. They rule out most paths before wcmatch is imported."""
    if any(character in pattern for character in "{[\\"):
        return []
    return _WORD.findall(pattern)


@lru_cache(maxsize=1024)
def _matcher(pattern: str) -> Callable[[str], bool]:
    from wcmatch import glob  # late: most verbs match no glob

    pattern = _STARS_INSIDE_A_NAME.sub("{*,*/**/*}", pattern)
    # Brackets are a set of letters in `*.[jt]s`, but part of a folder's name in `app/[id]/*.tsx`.
    patterns = [pattern, pattern.replace("[", r"\[")]
    try:
        return glob.compile(patterns, flags=glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX).match
    except Exception:  # its braces expand to too many patterns, and wcmatch does not export that error
        return lambda path: False
