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
class Role:
    layer: Layer
    load: Load
    shape: Shape = Shape.WHOLE
    workstream: str = ""
    kind: str = ""
    anchored: bool = False


_AGENT = r"agents/(?P<agent>[^/_][^/]*)"
_ALUMNUS = r"agents/_alumni/(?P<agent>[^/]+)"
_POLICY, _DECISION, _WORKSTREAM, _SCRATCH = Layer.POLICY, Layer.DECISION, Layer.WORKSTREAM, Layer.SCRATCH

# The first match wins. Whatever matches nothing (templates, casting, plans) is not memory.
_ROLES = [
    (re.compile(pattern), role)
    for pattern, role in {
        r"decisions\.md": Role(_DECISION, Load.ALWAYS, Shape.LEDGER),
        r"decisions/decisions\.md": Role(_DECISION, Load.NEVER, Shape.LEDGER),
        r"decisions[-/]archive.*\.md": Role(_DECISION, Load.ARCHIVE, Shape.LEDGER),
        r"decisions/on-demand/[^/]+\.md": Role(_DECISION, Load.ON_DEMAND),
        r"(team|routing)\.md": Role(_POLICY, Load.ALWAYS, Shape.RULES, anchored=True),
        r"ceremonies\.md": Role(_POLICY, Load.ON_DEMAND, Shape.RULES, anchored=True),
        rf"{_AGENT}/charter\.md": Role(_POLICY, Load.ALWAYS, Shape.RULES, anchored=True),
        rf"{_AGENT}/history\.md": Role(_WORKSTREAM, Load.ALWAYS, Shape.HISTORY),
        rf"{_AGENT}/history-archive.*\.md": Role(_WORKSTREAM, Load.ARCHIVE, Shape.HISTORY),
        rf"{_AGENT}/[^/]+\.md": Role(_WORKSTREAM, Load.ON_DEMAND),
        rf"{_AGENT}/on-demand/[^/]+\.md": Role(_WORKSTREAM, Load.ON_DEMAND),
        rf"{_ALUMNUS}/charter\.md": Role(_POLICY, Load.ARCHIVE, anchored=True),
        rf"{_ALUMNUS}/history.*\.md": Role(_WORKSTREAM, Load.ARCHIVE, Shape.HISTORY),
        r"identity/now\.md": Role(_WORKSTREAM, Load.ALWAYS, workstream=TEAM, kind="state", anchored=True),
        r"identity/wisdom\.md": Role(_WORKSTREAM, Load.ALWAYS, workstream=TEAM, kind="lesson", anchored=True),
        r"(identity|memory/local)/[^/]+\.md": Role(
            _WORKSTREAM, Load.ON_DEMAND, workstream=TEAM, anchored=True
        ),
        r"skills/[^/]+/SKILL\.md": Role(_WORKSTREAM, Load.ON_DEMAND, workstream=SKILLS, anchored=True),
        r"(orchestration-)?log/.+\.md": Role(_SCRATCH, Load.ON_DEMAND, kind="log", anchored=True),
    }.items()
]


def role_of(within: str) -> tuple[Role, str] | None:
    """The role of a path within the Squad folder, and the agent whose file it is."""
    for pattern, role in _ROLES:
        if found := pattern.fullmatch(within):
            return role, found.groupdict().get("agent", "")
    return None
