"""Find skills: folders with a SKILL.md, of which a client lists the name or description at start."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from memtui.model.ports import Files
from memtui.text.frontmatter import Header, read_header

SKILL_FILE = "SKILL.md"

_header_of = lru_cache(maxsize=512)(read_header)


class Skill(NamedTuple):
    path: str
    content: str

    @property
    def header(self) -> Header:
        return _header_of(self.content)

    @property
    def folder_name(self) -> str:
        return self.path.split("/")[-2]

    @property
    def name(self) -> str:
        return self.header.text("name") or self.folder_name

    @property
    def is_for_model(self) -> bool:
        """Whether the model may choose to use it. If not, only a person can call it."""
        return self.header.text("disable_model_invocation").lower() != "true"


def skills_in(
    folders: Iterable[str], files: Files, read: Callable[[str], str | None], depth: int = 1
) -> list[Skill]:
    """List the skills up to `depth` folders below each of these folders, in that order."""
    skills = []
    for folder in dict.fromkeys(folders):
        for path in files.walk(folder):
            within = path.removeprefix(folder + "/")
            if within.endswith("/" + SKILL_FILE) and within.count("/") <= depth:
                content = read(path)
                if content is not None:
                    skills.append(Skill(path, content))
    return skills


def first_of_each_name(skills: Iterable[Skill]) -> list[Skill]:
    by_name: dict[str, Skill] = {}
    for skill in skills:
        by_name.setdefault(skill.name, skill)
    return list(by_name.values())


def skill_scope(path: str) -> str:
    """Say when a SKILL.md loads. The skill is named after its folder."""
    return f"with the skill {path.split('/')[-2]}"
