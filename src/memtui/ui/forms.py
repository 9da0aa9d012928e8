"""The form fields that several features share."""

from collections import defaultdict
from collections.abc import Sequence

from memtui.actions.engine.moving import MoveOptions
from memtui.model.layer import Layer, Load
from memtui.model.proposal import Justification, Placement
from memtui.model.snapshot import Snapshot
from memtui.text.regex import Regex
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.styles import line

NO_YES = ("no", "yes")
REASON = Field("reason", "Reason", placeholder="kept in the audit entry")

PLACE_FIELDS = ("into", "paths", "section", "line")
DRAFTED_BY = "drafted_by"
"""Among a form's values, the program whose draft is in it. It has no field."""

_LOADS = {"default": None, "on demand": Load.ON_DEMAND, "at every start": Load.ALWAYS}
_WORKSTREAMS_IN_HINT = 4
_GLOB = Regex(r"(?:\{[^}]*\}|[^,\s])+")  # commas separate globs, except inside braces


def workstream_field(snapshot: Snapshot, value: str = "", placeholder: str = "") -> Field:
    return Field(
        "workstream", "Workstream", value=value, placeholder=placeholder, suggestions=snapshot.workstreams
    )


def layer_field(layers: Sequence[Layer], default: Layer | None = None) -> Field:
    return Field("to", "To", value=default or "", options=[layer.value for layer in layers])


def move_fields(snapshot: Snapshot, enforced_by: str = "") -> list[Field]:
    """Return the fields for moving a memory to a layer. Most stay hidden until the plan asks for them."""
    sections = [memory.title for memory in snapshot.policies if memory.is_entry]
    return [
        _hidden("workstream", "Workstream", _workstream_hint(snapshot), suggestions=snapshot.workstreams),
        Field("load", "Load", options=list(_LOADS), only_if_asked=True),
        _hidden("sources", "Source", "commit:4be21c0, incident:…, a link"),
        _hidden("why", "Why", "added to the text"),
        _hidden("enforced_by", "Enforced by", "a path such as tests/test_x.py, or review", value=enforced_by),
        Field("into", "Into", options=[""], only_if_asked=True),
        _hidden("paths", "Only for", "files such as src/**/*.ts; empty for always"),
        _hidden("section", "Section", "a heading; empty for a new section", suggestions=sections),
        _hidden("line", "One line", "promote only this; the detail stays on demand"),
        REASON,
        Field("override", "Override", options=NO_YES, only_if_asked=True),
    ]


def _hidden(
    name: str, label: str, placeholder: str, value: str = "", suggestions: Sequence[str] = ()
) -> Field:
    return Field(
        name, label, value=value, placeholder=placeholder, suggestions=suggestions, only_if_asked=True
    )


def _workstream_hint(snapshot: Snapshot) -> str:
    names = list(snapshot.workstreams)
    if not names:
        return "a new name"
    if len(names) > _WORKSTREAMS_IN_HINT:
        names = [*names[:_WORKSTREAMS_IN_HINT], "…"]
    return line(", ".join(names)).plain


def move_options(values: Values) -> MoveOptions:
    """Read what the person entered in the fields from `move_fields`. A form may leave some out."""
    values = defaultdict(str, values)
    sources = [source.strip() for source in values["sources"].split(",")]
    justification = Justification(
        workstream=values["workstream"].strip(),
        sources=tuple(source for source in sources if source),
        why=values["why"].strip(),
        enforced_by=values["enforced_by"].strip(),
    )
    placement = Placement(
        into=values["into"],
        section=values["section"].strip(),
        paths=tuple(_GLOB.findall(values["paths"])),
        line=values["line"].strip(),
    )
    return MoveOptions(
        justification=justification,
        reason=values["reason"],
        override=values["override"] == "yes",
        load=_LOADS.get(values["load"]),
        placement=placement,
        drafted_by=values[DRAFTED_BY],
    )
