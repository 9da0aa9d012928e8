"""The skills that OpenClaw lists for an agent."""

import posixpath
from collections.abc import Callable

from memtui.layouts.openclaw.settings import Settings, state_folder
from memtui.layouts.profiles import summary
from memtui.layouts.skills import SKILL_FILE, Skill, first_of_each_name, skills_in
from memtui.model.profile import LoadedFile
from memtui.model.snapshot import StoreContext
from memtui.text.display import one_line

_WORKSPACE_FOLDERS = ("skills", ".agents/skills")
_DEPTH = 6


def listed_skills(
    context: StoreContext, settings: Settings, read: Callable[[str], str | None]
) -> list[Skill]:
    """List the skills by name. Of two with one name, the one nearer to the workspace counts."""
    skills = skills_in(_folders(context), context.files, read, _DEPTH)
    paths = {skill.path for skill in skills}
    described = [skill for skill in skills if skill.header.text("description")]
    outermost = [skill for skill in described if not _is_inside_another(skill, paths)]
    by_name = sorted(first_of_each_name(outermost), key=lambda skill: skill.name)
    return [skill for skill in by_name if settings.allows_skill(skill.name) and skill.is_for_model]


def skill_entry(skill: Skill) -> LoadedFile:
    """Return what the agent is told of a skill at start."""
    line = f"- {skill.name}: {one_line(skill.header.text('description'))} ({skill.path})\n"
    return summary(skill.path, line)


def _folders(context: StoreContext) -> list[str]:
    if not context.config.home_files:
        return list(_WORKSPACE_FOLDERS)
    machine = context.machine
    personal = [] if machine.environment.value("OPENCLAW_STATE_DIR") else ["~/.agents/skills"]
    return [*_WORKSPACE_FOLDERS, *personal, machine.to_store_path(f"{state_folder(machine)}/skills")]


def _is_inside_another(skill: Skill, paths: set[str]) -> bool:
    parts = posixpath.dirname(skill.path).split("/")
    return any("/".join([*parts[:count], SKILL_FILE]) in paths for count in range(1, len(parts)))
