"""Gather the misloads of a store: those that any tool's files can have, and each layout's own."""

from collections.abc import Iterator

from memtui.layouts.misloads.links_as_text import link_as_text
from memtui.layouts.misloads.rule_files import rule_misloads
from memtui.layouts.misloads.skill_files import skill_misloads
from memtui.layouts.misloads.tools import SKILL_FOLDERS, TOOLS, at_any_depth
from memtui.layouts.registry import possible_layouts
from memtui.model.finding import Finding
from memtui.model.snapshot import StoreContext


def misloads_in(context: StoreContext) -> list[Finding]:
    """List each misload once. Undetected layouts are asked too, since a misload may be what hides one."""
    findings = list(_in_any_tools_files(context))
    for layout in possible_layouts(context):
        findings += layout.misloads(context)
    return list(dict.fromkeys(findings))


def _in_any_tools_files(context: StoreContext) -> Iterator[Finding]:
    files = context.files
    for tool in TOOLS:
        for name in tool.files:
            for path in at_any_depth(files, name):
                yield from link_as_text(context, path)
        if tool.rules:
            for folder in at_any_depth(files, tool.rules.path):
                yield from link_as_text(context, folder)
                yield from rule_misloads(context, folder, tool.name, tool.rules)
    for name in SKILL_FOLDERS:
        for folder in at_any_depth(files, name):
            yield from link_as_text(context, folder)
            yield from skill_misloads(context, folder)
