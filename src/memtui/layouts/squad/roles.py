"""The role of each file in a Squad folder: its layer, its load, and how it splits into entries."""

from enum import Enum, auto

from memtui.frozen import frozen
from memtui.model.layer import Layer, Load
from memtui.text.regex import Regex

TEAM = "team"
SKILLS = "skills"
SKILL_FOLDERS = (".github/skills", ".copilot/skills", ".claude/skills", ".agents/skills")


class Shape(Enum):
    """How a file splits into memories."""

    WHOLE = auto()
    """It is one memory."""
    LEDGER = auto()
    """It is a list of decisions."""
    HISTORY = auto()
    """It is a list of what one agent has learnt."""
    RULES = auto()
    """It is one memory, perhaps followed by dated entries."""


@frozen
class SquadRole:
    layer: Layer
    load: Load
    shape: Shape = Shape.WHOLE
    workstream: str = ""
    kind: str = ""
    is_fixed_in_place: bool = False


# "agents/ada", but not "agents/_alumni"
_AGENT = r"agents/(?P<agent>[^/_][^/]*)"
_RETIRED_AGENT = r"agents/_alumni/(?P<agent>[^/]+)"
_POLICY, _DECISION, _WORKSTREAM, _SCRATCH = Layer.POLICY, Layer.DECISION, Layer.WORKSTREAM, Layer.SCRATCH

# The first match wins. Whatever matches nothing (templates, casting, plans) is not memory.
_ROLES = {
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
    rf"{_RETIRED_AGENT}/charter\.md": SquadRole(_POLICY, Load.ARCHIVE, is_fixed_in_place=True),
    rf"{_RETIRED_AGENT}/history.*\.md": SquadRole(_WORKSTREAM, Load.ARCHIVE, Shape.HISTORY),
    r"identity/now\.md": SquadRole(
        _WORKSTREAM, Load.ALWAYS, workstream=TEAM, kind="state", is_fixed_in_place=True
    ),
    r"identity/wisdom\.md": SquadRole(
        _WORKSTREAM, Load.ALWAYS, workstream=TEAM, kind="lesson", is_fixed_in_place=True
    ),
    r"(identity|memory/local)/[^/]+\.md": SquadRole(
        _WORKSTREAM, Load.ON_DEMAND, workstream=TEAM, is_fixed_in_place=True
    ),
    r"identity/on-demand/[^/]+\.md": SquadRole(_WORKSTREAM, Load.ON_DEMAND, workstream=TEAM),
    r"on-demand/[^/]+\.md": SquadRole(_POLICY, Load.ON_DEMAND),
    r"skills/[^/]+/SKILL\.md": SquadRole(
        _WORKSTREAM, Load.ON_DEMAND, workstream=SKILLS, is_fixed_in_place=True
    ),
    r"(orchestration-)?log/.+\.md": SquadRole(_SCRATCH, Load.ON_DEMAND, kind="log", is_fixed_in_place=True),
}
_COMPILED_ROLES = [(Regex(pattern), role) for pattern, role in _ROLES.items()]


def role_of(inner_path: str) -> tuple[SquadRole, str] | None:
    """Return the role of a path inside the Squad folder, and the agent whose file it is."""
    for pattern, role in _COMPILED_ROLES:
        if match := pattern.fullmatch(inner_path):
            return role, match.groupdict().get("agent", "")
    return None
