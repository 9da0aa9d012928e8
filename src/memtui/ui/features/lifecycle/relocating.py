"""The one form that moves memories and blocks to any other place."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from memtui.actions.budget.relocate import Relocate
from memtui.model.destination import Destination
from memtui.model.layer import LADDER, Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Placement
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.default_place import default_place
from memtui.queries.budget.globs import folder_of_globs, named_globs
from memtui.queries.lifecycle import places
from memtui.queries.lookup import find_all_named
from memtui.text.display import one_line
from memtui.text.outline import outline_of_file, plain
from memtui.text.splice import slug
from memtui.ui.action import AppScreen
from memtui.ui.availability import check_memories
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.forms import REASON, layer_field, move_fields, move_options

LAYER = "layer"
"""The choice that stands for every place in another layer."""
_GATE_FIELDS = ("workstream", "sources", "why", "enforced_by", "override")


class _MoveForm:
    def __init__(self, snapshot: Snapshot, refs: tuple[str, ...]) -> None:
        self._snapshot = snapshot
        self._refs = refs
        self._memories = [memory for ref in refs for memory in find_all_named(snapshot, ref)]
        self._text = places.text_to_move(self._memories).rstrip("\n")
        self._inputs = {LAYER: {"to", "into", "load"}, **places.places_for(snapshot, self._memories)}
        if places.FOLDER in self._inputs:  # one field is enough to name the folder
            self._inputs[places.FOLDER] = {"folder", "section", "title"}

    def fields(self) -> list[Field]:
        snapshot, memories = self._snapshot, self._memories
        globs = named_globs(snapshot, self._text)
        title = places.title_for(memories, self._text)
        shared = {field.name: field for field in move_fields(snapshot)}
        by_place = [
            layer_field(LADDER, _next_layer(memories[0])),
            shared["into"],
            shared["load"],
            Field("paths", "Only for", ", ".join(globs), "files such as src/**/*.ts; empty for always"),
            Field("folder", "Folder", folder_of_globs(globs), "such as src/api"),
            Field("file", "File", f"docs/{slug(title, 40)}.md", "a Markdown file of the project"),
            Field("when", "Read when", placeholder="such as: you cut a release"),
            Field("section", "Section", placeholder="a heading, old or new", suggestions=self._headings()),
            Field("title", "Title", placeholder=one_line(title)),
        ]
        return [
            Field("place", "Place", default_place(snapshot, memories) or LAYER, options=[*self._inputs]),
            *(replace(field, applies=self._is_used(field.name)) for field in by_place),
            *(shared[name] for name in _GATE_FIELDS),
            Field("text", "Text", self._text, lines=4),
            REASON,
        ]

    def _is_used(self, name: str) -> Callable[[Values], bool]:
        return lambda values: name in self._inputs[values["place"]]

    def _headings(self) -> Sequence[str]:
        content = self._snapshot.context.content(self._memories[0].path) or ""
        return [plain(heading.title) for heading in outline_of_file(content).headings]

    def build(self, values: Values) -> Relocate:
        """Make the intent. The dialog gives "" for each field that the chosen place does not use."""
        options = move_options(values)
        destination = Destination(
            to=Layer(values["to"]) if values["to"] else None,
            into=values["into"] if values["place"] == LAYER else values["place"],
            paths=options.placement.paths,
            file=values["file"] or values["folder"],
            when=values["when"].strip(),
            section=options.placement.section,
            title=values["title"].strip(),
        )
        text = None if values["text"] == self._text else values["text"]
        return Relocate(self._refs, destination, text, replace(options, placement=Placement()))


def _next_layer(memory: Memory) -> Layer:
    """Return the layer above the memory's own, or for a policy, the one below."""
    return next((layer for layer in LADDER if layer.rank > memory.layer.rank), LADDER[-2])


async def move(screen: AppScreen) -> None:
    form = _MoveForm(screen.snapshot, screen.view.joined_refs)
    await screen.review("move", form.build, form.fields())


def needs_movable(screen: AppScreen) -> str:
    return check_memories(screen, places.why_not_movable)
