"""What Claude Code does not load as its author meant."""

from collections.abc import Iterator

from memtui.layouts.claude import places
from memtui.layouts.claude.import_syntax import DEEPEST_IMPORT, imported_names
from memtui.layouts.claude.instructions import Instructions
from memtui.layouts.claude.memory_folders import MemoryFolders
from memtui.layouts.claude.settings import ONLY_CLAUDE_MD, ONLY_MANAGED, Settings
from memtui.layouts.claude.stranded import stranded_memory
from memtui.layouts.claude.switched_off import switched_off_files
from memtui.layouts.misloads.headers import late_description
from memtui.layouts.misloads.rule_files import rule_misloads
from memtui.layouts.misloads.skipped_imports import ImportCheck
from memtui.layouts.misloads.tools import CLAUDE, CLAUDE_RULES, at_any_depth
from memtui.model.finding import Finding
from memtui.model.snapshot import StoreContext


def claude_misloads(context: StoreContext, is_used: bool) -> Iterator[Finding]:
    """Yield the findings. If the project shows no sign of Claude Code, look only for stranded memory."""
    settings = Settings(context)
    folders = MemoryFolders(context, settings)
    if not folders.is_project:
        return
    if folders.auto:
        yield from stranded_memory(context, folders.auto)
    if is_used:
        yield from _in_instructions(context, settings)
        yield from _in_headers(context)


def _in_instructions(context: StoreContext, settings: Settings) -> Iterator[Finding]:
    instructions = Instructions(context, settings)
    loaded = [*map(context.files.real, instructions.at_start), *instructions.scoped]
    check = ImportCheck(
        context=context,
        client=CLAUDE.name,
        names_in=imported_names,
        hops=DEEPEST_IMPORT,
        can_approve_outside=True,
    )
    broken_imports = list(check.findings(loaded, instructions.skipped_imports))
    yield from broken_imports
    if settings.loads_nothing or settings.instruction_mode in (ONLY_CLAUDE_MD, ONLY_MANAGED):
        return
    tries_to_import = {finding.path for finding in broken_imports if "AGENTS.md" in finding.imported_name}
    for finding in switched_off_files(context, instructions, set(loaded)):
        if finding.path not in tries_to_import:
            yield finding


def _in_headers(context: StoreContext) -> Iterator[Finding]:
    """Check the files that only Claude Code has. The project's rules are checked with every tool's."""
    if context.config.home_files:
        user_rules = places.user_path(context.machine, "rules")
        yield from rule_misloads(context, user_rules, CLAUDE.name, CLAUDE_RULES)
    for folder in at_any_depth(context.files, ".claude/agents"):
        for path in context.files.walk(folder):
            if path.endswith(".md"):
                yield from late_description(path, context.content(path) or "", "subagent")
