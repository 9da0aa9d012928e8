"""What each file in a Squad folder is."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from memtui.model.layer import Layer, Load

TEAM = "team"
SKILLS = "skills"
SKILL_FOLDERS = (".github/skills", ".copilot/skills", ".claude/skills", ".agents/skills")


class Shape(Enum):
    WHOLE = auto()
    LEDGER = auto()
    HISTORY = auto()
    RULES = auto()


@dataclass(frozen=True)
class SquadRole:
    layer: Layer
    load: Load
    shape: Shape = Shape.WHOLE
    workstream: str = ""
    kind: str = ""
    is_fixed_in_place: bool = False


_AGENT = r"agents/(?P<agent>[^/_][^/]*)"
_ALUMNUS = r"agents/_alumni/(?P<agent>[^/]+)"
_POLICY, _DECISION, _WORKSTREAM, _SCRATCH = Layer.POLICY, Layer.DECISION, Layer.WORKSTREAM, Layer.SCRATCH

# The first match wins. Whatever matches nothing (templates, casting, plans) is not memory.
_ROLES = [
    (re.compile(pattern), role)
    for pattern, role in {
        r"decisions\.md": SquadRole(_DECISION, Load.ALWAYS, Shape.LEDGER),
        r"decisions/decisions\.md": SquadRole(_DECISION, Load.NEVER, Shape.LEDGER),
        r"decisions[-/]archive.*\.md": SquadRole(_DECISION, Load.ARCHIVE, Shape.LEDGER),
        r"decisions/on-demand/[^/]+\.md": SquadRole(_DECISION, Load.ON_DEMAND),
        r"(team|routing)\.md": SquadRole(_POLICY, Load.ALWAYS, Shape.RULES, is_fixed_in_place=True),
        r"ceremonies\.md": SquadRole(_POLICY, Load.ON_DEMAND, Shape.RULES, is_fixed_in_place=True),
        rf"{_AGENT}/charter\.md": SquadRole(_POLICY, Load.ALWAYS, Shape.RULES, is_fixed_in_place=True),
        rf"{_AGENT}/history\.md": SquadRole(_WORKSTREAM, Load.ALWAYS, Shape.HISTORY),
        rf"{_AGENT}/history-archive.*\.md": SquadRole(_WORKSTREAM, Load.ARCHIVE, Shape.HISTORY),
        rf"{_AGENT}/[^/]+\.md": SquadRole(_WORKSTREAM, Load.ON_DEMAND),
        rf"{_AGENT}/on-demand/[^/]+\.md": SquadRole(_WORKSTREAM, Load.ON_DEMAND),
        rf"{_ALUMNUS}/charter\.md": SquadRole(_POLICY, Load.ARCHIVE, is_fixed_in_place=True),
        rf"{_ALUMNUS}/history.*\.md": SquadRole(_WORKSTREAM, Load.ARCHIVE, Shape.HISTORY),
        r"identity/now\.md": SquadRole(
            _WORKSTREAM, Load.ALWAYS, workstream=TEAM, kind="state", is_fixed_in_place=True
        ),
        r"identity/wisdom\.md": SquadRole(
            _WORKSTREAM, Load.ALWAYS, workstream=TEAM, kind="lesson", is_fixed_in_place=True
        ),
        r"(identity|memory/local)/[^/]+\.md": SquadRole(
            _WORKSTREAM, Load.ON_DEMAND, workstream=TEAM, is_fixed_in_place=True
        ),
        r"skills/[^/]+/SKILL\.md": SquadRole(
            _WORKSTREAM, Load.ON_DEMAND, workstream=SKILLS, is_fixed_in_place=True
        ),
        r"(orchestration-)?log/.+\.md": SquadRole(
            _SCRATCH, Load.ON_DEMAND, kind="log", is_fixed_in_place=True
        ),
    }.items()
]


def role_of(within: str) -> tuple[SquadRole, str] | None:
    """The role of a path within the Squad folder, and the agent whose file it is."""
    for pattern, role in _ROLES:
        if found := pattern.fullmatch(within):
            return role, found.groupdict().get("agent", "")
    return None
