"""Suggest the globs for a path-scoped rule, from the paths that its text names."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from memtui.model.machine import is_outside
from memtui.model.ports import Files
from memtui.model.snapshot import Snapshot
from memtui.text.blocks.tree import PROSE_KINDS
from memtui.text.commands_and_paths import paths_in
from memtui.text.globs import matches_whole
from memtui.text.mentions import MARKDOWN_SUFFIXES
from memtui.text.passages import Passage, passages_of
from memtui.text.regex import Regex

_MOST_GLOBS = 4
# "`src/**/*.{ts,tsx}`" or "`api`"
_WORD_IN_CODE = Regex(r"`([^`\s]+)`")
_WILDCARD = Regex(r"[*?{]")
_PATH_LIST = r"(?:(?:\S*[/.]\S*|and|or) )*"
# The words from the start of a sentence to a path, if they limit the sentence to that path.
_OPENS_WITH_LIMIT = Regex(
    # "In src/", "For all files under src/"
    r"(?:(?:for (?:\w+ ){1,3})?(?:in|inside|within|under)|for"
    # "When you edit src/", "Before working in src/"
    r"|(?:when|whenever|while|before|after|if) (?:you )?(?:edit|touch|chang|modify|work)\w*"
    r"(?: files)?(?: on| in| under)?"
    # "Never use mocks in tests/"
    r"|(?:never|do not|don't) (?:use|call|import|log|throw) (?:\S+ ){1,5}(?:in|inside|under))"
    rf" (?:the |any )?{_PATH_LIST}"
)
# The same for the subject of a rule, as in "Every handler in src/ must" and "*.ts files must".
_OPENS_WITH_SUBJECT = Regex(rf"(?:(?:\w+ ){{1,3}}(?:in|inside|under|matching) |all )?{_PATH_LIST}")
_RULE_FOLLOWS = Regex(rf"{_PATH_LIST}(?:files? )?(?:must|should|may|never|always)\b")
_REACHES_FURTHER = Regex(r"\b(?:outside|except|everywhere|anywhere|elsewhere|other than)\b", re.IGNORECASE)


def suggested_globs(snapshot: Snapshot, text: str) -> tuple[str, ...]:
    """Return the globs to which all of a text is limited, or nothing if any of it may concern other files.

    A passage is limited by its own words, by a heading above it, or by the line that introduces it.
    """
    files = snapshot.context.files
    globs: list[str] = []
    for passage in passages_of(text):
        if passage.kind not in PROSE_KINDS:
            continue
        own_globs = _limits_of(files, passage)
        if not own_globs or _REACHES_FURTHER.search(passage.text):
            return ()
        globs += own_globs
    widest = _without_covered(globs)
    return widest if len(widest) <= _MOST_GLOBS else ()


def named_globs(snapshot: Snapshot, text: str) -> tuple[str, ...]:
    """Return globs for the paths that a text names, for a person to choose from. The suggested ones win."""
    named = (_glob_for(snapshot.context.files, name) for name in _names_in(text))
    return suggested_globs(snapshot, text) or _without_covered(filter(None, named))[:_MOST_GLOBS]


def folder_of_globs(globs: Iterable[str]) -> str:
    """Return the deepest folder that holds all that the globs match. It is "" for the project's root."""
    folders = [_fixed_folder(glob) for glob in globs]
    if not folders or any(map(is_outside, folders)):
        return ""
    return posixpath.commonpath(folders)


def _limits_of(files: Files, passage: Passage) -> list[str]:
    for heading in reversed(passage.headings):
        globs = [_glob_for(files, name) for name in _names_in(heading)]
        if any(globs):
            return list(filter(None, globs))
    from_lead_in = list(_limits_in(files, passage.lead_in))
    if from_lead_in:
        return from_lead_in
    by_sentence = [list(_limits_in(files, sentence.text)) for sentence in passage.sentences]
    if not all(by_sentence):
        return []
    return [glob for globs in by_sentence for glob in globs]


def _limits_in(files: Files, sentence: str) -> Iterator[str]:
    """Yield a glob for each path to which the sentence limits itself."""
    for name in _names_in(sentence):
        before, _, after = sentence.partition(name)
        before, after = _bare_words(before), _bare_words(after)
        is_subject = _OPENS_WITH_SUBJECT.fullmatch(before) and _RULE_FOLLOWS.match(after)
        if is_subject or _OPENS_WITH_LIMIT.fullmatch(before):
            glob = _glob_for(files, name)
            if glob:
                yield glob


def _bare_words(text: str) -> str:
    return re.sub(r"[`*(]", "", text).lower().lstrip("-+, ")


def _names_in(text: str) -> list[str]:
    in_code = [word for word in _WORD_IN_CODE.findall(text) if _is_path_or_glob(word)]
    # Those are taken whole, since `paths_in` would cut a glob at its commas.
    rest = _WORD_IN_CODE.sub(lambda code: "" if _is_path_or_glob(code[1]) else code[0], text)
    return list(dict.fromkeys([*in_code, *paths_in(rest)]))


def _is_path_or_glob(word: str) -> bool:
    return "/" in word or word.startswith("*.")


def _glob_for(files: Files, name: str) -> str:
    """Return the glob for a name, or "" if the project has no such file or folder."""
    path = name.removeprefix("./").rstrip("/")
    is_inside = not is_outside(name) and {"", ".", "..", ".git"}.isdisjoint(path.split("/"))
    if not is_inside or not path.isprintable():
        return ""
    if _WILDCARD.search(path):
        folder = _fixed_folder(path)
        if folder:
            return path if files.exists(folder) else ""
        return path if "/" in path else f"**/{path}"
    if files.exists(f"{path}/."):  # only a folder has this entry
        return f"{path}/**"
    # A document is named in order to be read, and is not what the rule is about.
    return path if files.exists(path) and not path.endswith(MARKDOWN_SUFFIXES) else ""


def _fixed_folder(glob: str) -> str:
    return _WILDCARD.split(glob)[0].rpartition("/")[0]


def _without_covered(globs: Iterable[str]) -> tuple[str, ...]:
    distinct = list(dict.fromkeys(globs))
    return tuple(
        glob
        for glob in distinct
        if not any(other != glob and matches_whole(other, glob) for other in distinct)
    )
