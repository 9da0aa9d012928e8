"""Find each AGENTS.md that Claude Code would read by itself, were it not for a CLAUDE.md."""

import posixpath
from collections.abc import Collection, Iterator
from dataclasses import replace

from memtui.layouts.claude.instructions import Instructions
from memtui.layouts.misloads.links_as_text import link_target
from memtui.layouts.misloads.tools import OWN_NAMES, at_any_depth, import_line
from memtui.model.finding import MISLOADED, Finding, Repair, Severity
from memtui.model.snapshot import StoreContext
from memtui.text.content import line_end
from memtui.text.copy_diff import diff_copies
from memtui.text.copy_to_import import with_line_at_top

_NAME = "AGENTS.md"
_LONGEST_POINTER = 500


def switched_off_files(
    context: StoreContext, instructions: Instructions, loaded: Collection[str]
) -> Iterator[Finding]:
    """Report each one. `loaded` has the real path of each file that Claude Code loads, at once or later."""
    for path in at_any_depth(context.files, _NAME):
        is_in_hidden_folder = "/." in f"/{path}"
        if context.files.real(path) in loaded or is_in_hidden_folder or link_target(context, path):
            continue
        beside = instructions.claude_file_in(context.machine.locate(posixpath.dirname(path)))
        cause = beside or instructions.agents_md_switched_off_by
        if cause and _has_more_to_say(context, path, cause):
            finding = _finding(context, path, cause, beside)
            yield replace(finding, is_default=_is_meant_for_claude(context, path, beside, loaded))


def _is_meant_for_claude(context: StoreContext, path: str, beside: str, loaded: Collection[str]) -> bool:
    """Tell an oversight from an owner's choice to give each tool its own files."""
    if not beside:
        return "/" not in path or context.files.real(_NAME) in loaded
    # If either file mentions the other, the owner knows of both, and has decided what goes where.
    # But a short CLAUDE.md that mentions AGENTS.md is only a pointer, and was meant to load it.
    content = context.content(beside) or ""
    is_mentioned = _NAME in content or "CLAUDE.md" in (context.content(path) or "")
    return not is_mentioned or len(content) < _LONGEST_POINTER


def _has_more_to_say(context: StoreContext, path: str, claude_file: str) -> bool:
    """Tell whether Claude misses anything, and no other finding says so."""
    content, claude_content = context.content(path) or "", context.content(claude_file) or ""
    only_points_to_claude_file = len(content) < _LONGEST_POINTER and "CLAUDE.md" in content
    if only_points_to_claude_file or link_target(context, claude_file):
        return False
    diff = diff_copies(claude_content, content, OWN_NAMES)
    return bool(diff.only_in_source) and not diff.is_one_text


def _finding(context: StoreContext, path: str, cause: str, beside: str) -> Finding:
    importer = beside or posixpath.join(posixpath.dirname(path), "CLAUDE.md")
    content = context.content(importer) or ""
    line = import_line(path, importer) or f"@{_NAME}"
    new_content = with_line_at_top(content, line, line_end(content or context.content(path) or ""))
    repair = Repair(label=f"Import {_NAME} in {importer}", texts={importer: new_content}, needs_person=True)

    message = f"Claude Code does not load {path}, because {cause} switches off every {_NAME}"
    severity = Severity.WARNING
    if _NAME in content:
        severity = Severity.NOTE
        message += "; it gets only a mention of it, which it may not follow"
    elif not beside and "/" in path:
        severity = Severity.NOTE
    message += f". If it is meant for Claude too, the fix puts {line} in {importer}"
    message += ", and Copilot then loads the text twice"
    shared_cause = f"{_NAME} files that Claude Code does not load"
    return repair.finding(MISLOADED, beside or path, 1, message, severity, shared_cause)
