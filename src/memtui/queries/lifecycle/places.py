"""Tell where memories and blocks can move to, and which text would move."""

from collections.abc import Mapping, Sequence
from textwrap import dedent

from memtui.layouts.leaving_text import without_regions
from memtui.layouts.protocol import USER_FILE, USER_RULE, Draft, Layout
from memtui.layouts.registry import layouts_of
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer
from memtui.model.memory import Memory, MemoryBlock
from memtui.model.proposal import Justification, Placement
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.text.arranging import gathered, split_title
from memtui.text.blocks.tree import Kind
from memtui.text.content import with_lf
from memtui.text.outline import Outline
from memtui.text.parts import text_start
from memtui.text.passages import passages_of

# The places that belong to no one layout. `Layout.destinations` names the others.
SECTION = "section"
SKILL = "skill"
FOLDER = "folder"
ON_DEMAND = "on-demand"
FILE = "file"

INPUTS = {
    SECTION: {"section"},
    SKILL: {"title", "when"},
    FOLDER: {"title", "file", "paths", "section"},
    USER_FILE: {"title", "section"},
    USER_RULE: {"title", "paths"},
    ON_DEMAND: {"title", "when"},
    FILE: {"title", "file", "when", "section"},
}
"""For each of those places, the fields of a Destination that it uses."""


def why_not_movable(memory: Memory) -> str:
    if memory.status.is_retired and not memory.is_archived:
        return f"it is {memory.status}, and only a memory in use can move"
    return why_not_in_use(memory)


def places_for(snapshot: Snapshot, memories: Sequence[Memory]) -> dict[str, set[str]]:
    """Map each place that the store has for these memories, apart from other layers, to its inputs."""
    layouts = layouts_of(snapshot)
    places = {}
    if all(memory.is_entry and memory.path == memories[0].path for memory in memories):
        places[SECTION] = INPUTS[SECTION]
    of_layouts: dict[str, set[str]] = {}
    for layer in dict.fromkeys([Layer.POLICY, memories[0].layer]):
        of_layouts |= layout_places(layouts, layer, memories[0].workstream)
    # Those for some paths come early, since they are chosen most often.
    places |= {name: inputs for name, inputs in of_layouts.items() if "paths" in inputs}
    tools = [layout.rule_places for layout in layouts]
    is_offered = {
        SKILL: any(tool.skills_folder for tool in tools),
        FOLDER: any(tool.nested_file for tool in tools),
        ON_DEMAND: all(memory.is_entry or memory.loads_at_start for memory in memories),
        FILE: True,
        USER_FILE: any(tool.user_file for tool in tools),
        USER_RULE: any(tool.user_rules for tool in tools),
    }
    return places | {name: INPUTS[name] for name in is_offered if is_offered[name]} | of_layouts


def scoped_place(places: Mapping[str, set[str]], memory: Memory) -> str:
    """Return the one of the project's `places` for a path-scoped rule, or "". The memory's own tool wins."""
    scoped = [name for name, inputs in places.items() if "paths" in inputs and name not in INPUTS]
    return min(scoped, key=lambda name: not name.startswith(memory.layout), default="")


def scoped_path(snapshot: Snapshot, place: str, title: str, globs: tuple[str, ...]) -> str:
    """Return the file that a path-scoped rule would be written to, in a place from `scoped_place`."""
    draft = Draft(title, "", Layer.POLICY, "", placement=Placement(into=place, paths=globs))
    layout = next(layout for layout in layouts_of(snapshot) if place in layout.destinations(draft))
    return layout.place(draft, Workspace(snapshot.context.files)).path


def layout_places(layouts: Sequence[Layout], layer: Layer, workstream: str = "") -> dict[str, set[str]]:
    """Map each place that the layouts have in a layer to its inputs. One that nobody reads is left out."""
    places = {}
    for layout in layouts:
        if layout.is_fallback or layer is Layer.INDEX:
            continue
        justification = Justification(workstream=workstream)
        for name in layout.destinations(Draft("", "", layer, "", justification)):
            draft = Draft("", "", layer, "", justification, placement=Placement(into=name))
            places[name] = {"title", *layout.options(draft)}
    return places


def text_to_move(memories: Sequence[Memory]) -> str:
    """Return the memories and blocks as one text that can stand alone, with LF line ends."""
    texts = []
    last_lead_in = ""
    for memory in memories:
        lead_in = _lead_in(memory)
        if lead_in and lead_in != last_lead_in:
            texts.append(lead_in)
        last_lead_in = lead_in
        texts.append(_own_text(memory))
    return gathered(texts)


def title_for(memories: Sequence[Memory], text: str) -> str:
    """Return the title of the text that moves. If it has none, that of the section which it leaves."""
    first = memories[0]
    own_title, _ = split_title(text)
    old_title, _ = split_title(_own_text(first))
    if own_title and own_title == old_title and not first.title.endswith("…"):
        return first.title  # without the date that its layout puts in a heading
    if own_title:
        return own_title
    if first.layer is Layer.INDEX or not first.is_block:
        return first.other_keys.get("section") or first.title
    section = first.other_keys.get("section", "")
    is_dated_title = section.endswith(f": {first.holder.title}")
    return section if section and not is_dated_title else first.holder.title


def _own_text(memory: Memory) -> str:
    leaving = without_regions(memory)
    if isinstance(leaving, MemoryBlock):
        text = leaving.portable_text or dedent(with_lf(leaving.text))
        if leaving.shape is Kind.CODE:
            return with_lf(leaving.text)  # its indent is what makes it code
        return f"- {text}" if leaving.shape is Kind.ENTRY else text
    text = with_lf(leaving.body)
    if memory.is_entry or Outline(text).title_heading():
        return text
    return f"# {memory.title}\n\n{text.lstrip()}"


def _lead_in(memory: Memory) -> str:
    """Return the line that introduces an item or some code, such as "Never:". Alone, that may mislead."""
    if not isinstance(memory, MemoryBlock) or memory.shape not in (Kind.ITEM, Kind.FENCE):
        return ""
    index = memory.line - memory.holder.line
    for passage in passages_of(memory.holder.text):
        if passage.start == index and passage.lead_in.rstrip("*_ ").endswith(":"):
            return passage.lead_in[text_start(passage.lead_in) :]
    return ""
