"""Write text that moves into its new place. `relocate.py` takes it out of the old one."""

import posixpath
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from memtui.actions.engine.moving import MoveOptions
from memtui.actions.engine.staging import Staging
from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.layouts.protocol import Draft, RulePlaces, paths_header
from memtui.model.destination import Destination
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.paths import HOME
from memtui.model.proposal import Placement
from memtui.queries.budget.globs import folder_of_globs
from memtui.queries.lifecycle.places import title_for
from memtui.text.arranging import (
    as_page,
    split_title,
    with_section_added,
    with_text_in_section,
    with_top_level,
)
from memtui.text.content import Text, line_end, with_line_end
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header, render_header
from memtui.text.outline import outline_of_file
from memtui.text.regex import Regex
from memtui.text.sections import find_section
from memtui.text.splice import slug

# Characters that Windows forbids in a name, or that would end the path in a pointer.
_UNSAFE_IN_PATH = Regex(r"[^\w./+-]")
_LONGEST_NAME = 200
_SKILL_NAME_LENGTH = 40


class NeedsInput(UsageError):
    """An input is missing or cannot be used. The plan shows it as a blocker, beside that field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@frozen
class MovingText:
    """The text that moves, and what it is made from."""

    memories: Sequence[Memory]
    text: str
    chosen_title: str = ""

    @property
    def source(self) -> Memory:
        return self.memories[0]

    @property
    def has_title(self) -> bool:
        return bool(self.chosen_title or split_title(self.text)[0])

    @property
    def title(self) -> str:
        return one_line(self.chosen_title or title_for(self.memories, self.text))

    @property
    def body(self) -> str:
        return split_title(self.text)[1]


def _tools_of(staging: Staging, source: Memory) -> list[RulePlaces]:
    """List the places of each tool, starting with the tool that the text belongs to."""
    layouts = sorted(staging.layouts, key=lambda layout: layout.name != source.layout)
    return [layout.rule_places for layout in layouts]


def add_to_file(
    staging: Staging, moving: MovingText, path: str, section: str = "", header: str = ""
) -> Place:
    """Add the text to a file, or make the file. A new file starts with `header`."""
    workspace = staging.workspace
    for layout in staging.layouts:
        layout.prepare_file(path, workspace)
    content = workspace.content(path)
    if not content.strip() and not section:
        source = staging.base.context.content(moving.source.path) or ""
        page = with_line_end(header + as_page(moving.title, moving.body), line_end(source))
        workspace.put(path, Text(page))
        return Place(path)

    text = as_page(moving.title, moving.body) if moving.chosen_title else moving.text
    if not section and find_section(outline_of_file(content), moving.title):
        section, text = moving.title, moving.body  # a second heading with the same title would confuse
    if section:
        content, added, line = with_text_in_section(content, section, text)
    else:
        content, added, line = with_section_added(content, moving.title, moving.body)
    workspace.write(path, content)
    return Place(path, line, with_line_end(added, line_end(content)), is_block=True)


def write_to_layout(
    staging: Staging, moving: MovingText, destination: Destination, layer: Layer, options: MoveOptions
) -> Place:
    """Let a layout write the text to one of its own places, such as a rule file."""
    source = moving.source
    draft = Draft(
        title=moving.title,
        body=with_top_level(moving.body, 2).strip("\n"),
        layer=layer,
        author=source.author or staging.actor.name,
        justification=options.justification,
        load=options.load,
        origin=_origin(moving, destination),
        layout=source.layout,
        keys={"description": one_line(destination.when)} if destination.when else {},
        placement=Placement(destination.into, destination.section, destination.paths),
    )
    return staging.place(draft)[1]


def _origin(moving: MovingText, destination: Destination) -> Memory | None:
    """Return the memory whose header goes with the text, or the block that needs no title in a section."""
    source = moving.source
    if source.is_block:
        return source if destination.section and not moving.has_title else None
    if len(moving.memories) > 1:
        return None
    header = source.text[: read_header(source.text).body_start]
    body = with_line_end(as_page(moving.title, moving.body), line_end(source.text))
    return replace(source, title=moving.title, text=header + body, body=body)


def write_skill(staging: Staging, moving: MovingText, destination: Destination) -> Place:
    """Write a new skill, or add to the one that has this name."""
    folder = next(tool.skills_folder for tool in _tools_of(staging, moving.source) if tool.skills_folder)
    name = _skill_name(moving.title)
    path = f"{folder}/{name}/SKILL.md"
    _require_other_file(staging, moving, path, "title")
    if staging.workspace.exists(path):
        staging.warn(
            "skill", f"the skill {name} exists, so the text is added to it and its description stays"
        )
        return add_to_file(staging, moving, path)
    when = one_line(destination.when)
    if not when:
        raise NeedsInput("when", "say when an agent should use the skill; that is all it sees at start")
    if not re.search(r"\buse\b.*\bwhen\b", when, re.IGNORECASE):
        occasion = re.sub(r"(?i)^when ", "", when).rstrip(".")
        when = f"{moving.title.rstrip('.')}. Use when {occasion}."
    return add_to_file(
        staging, moving, path, header=render_header({"name": name, "description": when}) + "\n"
    )


def _skill_name(title: str) -> str:
    """A skill's name may have only lower-case ASCII letters, digits and hyphens."""
    in_ascii = unicodedata.normalize("NFKD", title).encode("ascii", errors="ignore").decode()
    if not re.search(r"[A-Za-z0-9]", in_ascii):
        raise NeedsInput("title", "a skill's name is made from its title; give a title in Latin letters")
    without_number = re.sub(r"^\d+[.)] ", "", in_ascii)
    return slug(without_number, _SKILL_NAME_LENGTH)


def write_user_rule(staging: Staging, moving: MovingText, destination: Destination) -> Place:
    folder = next(tool.user_rules for tool in _tools_of(staging, moving.source) if tool.user_rules)
    path = staging.workspace.free_path(f"{folder}/{slug(moving.title)}.md")
    return add_to_file(staging, moving, path, header=paths_header(destination.paths))


def write_user_file(staging: Staging, moving: MovingText, destination: Destination) -> Place:
    path = next(tool.user_file for tool in _tools_of(staging, moving.source) if tool.user_file)
    _require_other_file(staging, moving, path, "into")
    return add_to_file(staging, moving, path, destination.section)


def write_in_folder(staging: Staging, moving: MovingText, destination: Destination) -> Place:
    """Write to the file of instructions in one of the project's folders."""
    path = destination.file.strip() or folder_of_globs(destination.paths)
    if not path:
        raise NeedsInput("file", "name the folder whose files the text is about")
    if not path.endswith(".md"):
        path = posixpath.join(path, _nested_name(staging, moving.source, path))
    path = named_file(staging, moving, path)
    folder = posixpath.dirname(path)
    if not staging.workspace.exists(folder):
        raise NeedsInput("file", f"there is no folder called {folder}; give its path from the project's root")
    return add_to_file(staging, moving, path, destination.section)


def _nested_name(staging: Staging, source: Memory, folder: str) -> str:
    """Choose the name of the file that the text leaves, or else one that the folder has already."""
    names = [tool.nested_file for tool in _tools_of(staging, source) if tool.nested_file]
    own_name = posixpath.basename(source.path)
    if own_name in names:
        return own_name
    return next((name for name in names if staging.workspace.exists(f"{folder}/{name}")), names[0])


def named_file(staging: Staging, moving: MovingText, typed: str) -> str:
    """Return the store path of a file that a person has named. Refuse one that must not take the text."""
    if not typed.strip():
        raise NeedsInput("file", "name the file that takes the text, such as docs/releasing.md")
    machine = staging.context.machine
    path = machine.to_store_path(machine.locate(typed.strip().replace("\\", "/")))
    problem = _why_unusable(staging, path)
    if problem:
        raise NeedsInput("file", f"{one_line(typed)} {problem}")
    _require_other_file(staging, moving, path, "file")
    return path


def _why_unusable(staging: Staging, path: str) -> str:
    workspace = staging.workspace
    parts = path.split("/")
    if is_outside(path):
        return "is outside the project; give a path from the project's root"
    if not path.endswith(".md") or parts[-1] == ".md":
        return "is not a Markdown file; give a name that ends in .md"
    if _UNSAFE_IN_PATH.search(path) or any(len(part.encode()) > _LONGEST_NAME for part in parts):
        return "is a name that agents may misread; use a short one, of letters, digits, dots and hyphens"
    if not {".git", HOME}.isdisjoint(f"{path}/{workspace.real(path)}".lower().split("/")):
        return f"is inside .git or {HOME}, where no agent reads; choose another folder"
    folders = ["/".join(parts[:count]) for count in range(1, len(parts))]
    if any(workspace.exists(folder) and not workspace.exists(f"{folder}/.") for folder in folders):
        return "has a file where a folder should be; choose another path"
    if not workspace.is_writable(path):
        return "is read-only, or a link that leaves the project; choose another file"
    memories = staging.base.by_path.get(workspace.real(path), ())
    if any(memory.is_archived for memory in memories):
        return "is an archive, which no agent reads; choose another file"
    return ""


def _require_other_file(staging: Staging, moving: MovingText, path: str, field: str) -> None:
    real = staging.workspace.real
    if any(real(memory.path) == real(path) for memory in moving.memories):
        raise NeedsInput(field, f"the text is in {path} already; choose another file, or only a section")
