"""Check each file in a tool's folder of rules."""

import posixpath
from collections.abc import Iterator, Sequence

from memtui.layouts.file_reader import is_hidden_or_backup, is_readme
from memtui.layouts.misloads.headers import late_header, late_rule_header
from memtui.layouts.misloads.links_as_text import link_as_text
from memtui.layouts.misloads.scopes import Scope, foreign_scope, keys_for, meant_scope, with_own_keys
from memtui.layouts.misloads.tools import RuleFolder
from memtui.model.finding import MISLOADED, Finding, Repair
from memtui.model.snapshot import StoreContext
from memtui.text.frontmatter import read_header

_READ_BY_NAME = ("RULE.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md", "SKILL.md")


def rule_misloads(context: StoreContext, folder: str, tool: str, rules: RuleFolder) -> Iterator[Finding]:
    """Yield the first problem of each file in the folder. Its fix may uncover the next."""
    paths = context.files.walk(folder)
    for path in paths:
        content = context.content(path) or ""
        if not content.strip() or is_hidden_or_backup(posixpath.basename(path)):
            continue
        findings = list(link_as_text(context, path))
        if path.endswith(rules.suffix):
            findings += late_rule_header(path, content, tool, rules)
            findings += foreign_scope(path, content, tool, rules)
        elif path.endswith(rules.ignored_suffixes) and _is_meant_as_rule(context, path, paths, rules):
            findings.append(_wrong_suffix(path, content, tool, rules))
        yield from findings[:1]


def _is_meant_as_rule(context: StoreContext, path: str, paths: Sequence[str], rules: RuleFolder) -> bool:
    """Rule out a README, a link, a file that also exists with the right suffix, and one a rule names."""
    name = posixpath.basename(path)
    if is_readme(name) or name in _READ_BY_NAME or context.files.real(path) != path:
        return False
    if context.files.exists(_renamed(path, rules)):
        return False
    read_files = (other for other in paths if other.endswith((rules.suffix, "/RULE.md")))
    return not any(name in (context.content(other) or "") for other in read_files)


def _renamed(path: str, rules: RuleFolder) -> str:
    return path.rpartition(".")[0] + rules.suffix


def _wrong_suffix(path: str, content: str, tool: str, rules: RuleFolder) -> Finding:
    new_path = _renamed(path, rules)
    late = late_header(content)
    header = late.header if late else read_header(content)
    scope = meant_scope(header)
    action = f"renames it to {posixpath.basename(new_path)}"
    texts = {}
    if not scope and not late and not header.text("description") and rules.key_for_always:
        texts[new_path] = with_own_keys(content, keys_for(Scope("", is_always=True), rules))
        action += ", and adds a header so that it always loads"
    has_own_key = any(key.lower() in header.values for key in rules.scope_keys)
    repair = Repair(
        label=f"Rename it to end in {rules.suffix}",
        moves={path: new_path},
        texts=texts,
        needs_person=not has_own_key,
    )
    message = f"{tool} never loads it: in {rules.path} it takes only {rules.suffix} files for rules"
    cause = f"files in {rules.path} that do not end in {rules.suffix}"
    return repair.finding(MISLOADED, path, 1, f"{message}. The fix {action}", cause=cause)
