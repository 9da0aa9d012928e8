"""Judge what a policy names as the check, hook or test that enforces it."""

import re

from memtui.model.memory import enforcement_path
from memtui.model.ports import Files, Unreadable
from memtui.text.regex import Regex

_DOCUMENT = Regex(
    r"\.(?:md|mdc|mdx|markdown|rst|adoc|pdf|docx?|png|jpe?g|gif|svg)$"
    r"|(?:^|/)(?:readme|licen[cs]e|changelog|notice|authors|notes?|todo)(?:\.txt)?$|^docs?$",
    re.IGNORECASE,
)
# A workflow may be written in Markdown.
_MARKDOWN_WORKFLOW = Regex(r"\.github/workflows/(?!readme)", re.IGNORECASE)
# A word in the path of a test, a hook, a workflow, a script, or the settings of a tool that checks
_NAMES_A_CHECK = Regex(
    r"test|spec|e2e|check|lint|verif|validat|guard|enforce|audit|scan|hook|husky|pre-?(?:commit|push)"
    r"|workflow|pipeline|jenkins|codeowners|danger|schema|makefile|justfile|rakefile|cmakelists|noxfile"
    r"|(?<![a-z])(?:ci|gates?|bin|scripts?|tools?|polic(?:y|ies)|rules?)(?![a-z])|config|settings|(?:^|/)\."
    r"|\.(?:sh|bash|ps1|bat|toml|ya?ml|jsonc?|ini|cfg|xml|gradle|kts|rego|feature|bats)$",
    re.IGNORECASE,
)
# Some languages keep their tests in the source file.
_HOLDS_A_CHECK = Regex(r"\A#!|assert|#\[(?:cfg\()?test|@Test\b|\bexpect\(|^\s*>>> ", re.MULTILINE)


def why_no_enforcer(files: Files, enforced_by: str) -> str:
    """Say why the named file or test cannot enforce anything, or return ""."""
    path = enforcement_path(enforced_by)
    if not path or not files.exists(path):
        return f"there is no {path or enforced_by} in the store"
    if _DOCUMENT.search(path) and not _MARKDOWN_WORKFLOW.search(path):
        return f"{path} is a document, and a document checks nothing"
    test = enforced_by.partition("::")[2]
    if test and lacks_test(_source_of(files, path), test):
        return f"{path} has no test called {test}"
    return ""


def looks_like_enforcer(files: Files, enforced_by: str) -> bool:
    """Tell whether its name or its content is that of a test, a hook, a workflow or a checker's settings."""
    if _NAMES_A_CHECK.search(enforced_by):
        return True
    return bool(_HOLDS_A_CHECK.search(_source_of(files, enforcement_path(enforced_by)) or ""))


def is_empty(files: Files, path: str) -> bool:
    source = _source_of(files, path)
    return source is not None and not source.strip()


def lacks_test(source: str | None, test: str) -> bool:
    """Tell whether a file lacks a test that is named as in `Class::test_name[case]`."""
    if not source:
        return False
    function_name = test.rpartition(":")[2].partition("[")[0]
    return not re.search(rf"(?<!\w){re.escape(function_name)}(?!\w)", source)


def _source_of(files: Files, path: str) -> str | None:
    """Return a file's text. A folder has none, nor has a file that cannot be read."""
    try:
        text = files.read(path)
    except Unreadable:
        return None
    return text.content if text else None
