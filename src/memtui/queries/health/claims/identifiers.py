"""Find the classes, functions and constants that a memory names, and that the code no longer has."""

import re
from collections.abc import Iterator

from memtui.model.codebase import Definitions
from memtui.model.finding import Finding
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.claims.mentions import (
    Mention,
    StaleClaim,
    cite,
    first_current,
    memories_to_check,
    mentions_in,
)
from memtui.queries.health.claims.stale import findings_from
from memtui.queries.health.health_rule import HealthRule
from memtui.text.regex import Regex

_EXTENSIONS = "c cc cpp cs dart ex go h hpp java js jsx kt lua mjs php py rb rs scala svelte swift ts tsx vue"
# Only a name that the project itself defined counts. One that it just used may live on in a library.
_CODE = Definitions(
    name="identifiers",
    globs=tuple(f"*.{extension}" for extension in _EXTENSIONS.split()),
    pattern=(
        r"[ \t]*(?:(?:export|default|pub\S*|public|private|internal|static|abstract|sealed|async|local) )*"
        r"(?:class|interface|struct|enum|trait|type|def|fn|fun|func(?: \([^)\n]*\))?|function|const) (\w+)"
    ),
)
# Two or more words, in camel case or with "_"
_IDENTIFIER = Regex(r"(?<![\w/-])\w*?(?:[a-z][A-Z]|[A-Za-z]_[A-Za-z])\w*+(?![/-])")
_TEST_FILE = Regex(r"(?:^|[/._])(?:tests?|spec)[/._]")


def stale_identifiers(check: CheckContext) -> Iterator[Finding]:
    memories = memories_to_check(check)
    if not memories or not check.file_tree:
        return
    tree = check.file_tree
    removed = tree.codebase.removed_names(_CODE)
    mentions: list[Mention] = []
    for memory in memories:
        found = mentions_in(memory, _IDENTIFIER, lambda match: match[0] in removed)
        mentions += first_current(found, lambda mention: mention.match[0])
    if not mentions:
        return
    in_code: set[str] = set()
    for text in tree.texts_of(_CODE.globs):
        in_code.update(re.findall(r"\w+", text))
    claims = []
    for mention in mentions:
        name = mention.match[0]
        if name not in in_code and not _TEST_FILE.search(removed[name].path):
            commit = removed[name].commit
            evidence = f"was removed from {removed[name].path} in {cite(commit)}, and no code has it now"
            claim = StaleClaim(name=name, line=mention.line, evidence=evidence, cause=f"{name} is gone")
            claims.append((mention.memory, claim))
    yield from findings_from("stale-identifier", claims)


RULES = [
    HealthRule(
        name="stale-identifier",
        order=192,
        why="The agent looks for code that is no longer there.",
        finder=stale_identifiers,
        is_default=False,
        is_cacheable=False,
    ),
]
