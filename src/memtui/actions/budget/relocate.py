"""Move memories and blocks to another place, and remove them where they were."""

from collections.abc import Sequence
from dataclasses import field, replace

from memtui.actions.budget import new_places
from memtui.actions.budget.aside import Aside, stage_asides, write_pointer
from memtui.actions.budget.loading import stage_load
from memtui.actions.budget.new_places import MovingText, NeedsInput
from memtui.actions.budget.place_choice import chosen_place
from memtui.actions.budget.relocation_record import RelocationRecord
from memtui.actions.engine import gates, layer_gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_memories, find_memories, label
from memtui.actions.engine.moving import MoveOptions, stage_move, with_workstream
from memtui.actions.engine.omissions import check_rewrite
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.relinking import with_links_moved
from memtui.actions.engine.staging import Staging
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.layouts.protocol import USER_FILE, USER_RULE
from memtui.model.audit_names import MOVE_UP
from memtui.model.destination import Destination
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.proposal import Placement
from memtui.queries.budget.globs import named_globs
from memtui.queries.lifecycle import places
from memtui.queries.lifecycle.places import text_to_move, why_not_movable
from memtui.queries.reach.routes import reach_of
from memtui.snapshot.blocks import body_as_block
from memtui.text.arranging import as_page, gathered
from memtui.text.content import with_lf
from memtui.text.display import join_names, one_line, quoted
from memtui.text.outline import outline_of_file
from memtui.text.sections import find_section

_WRITERS = {
    places.SKILL: new_places.write_skill,
    places.FOLDER: new_places.write_in_folder,
    USER_FILE: new_places.write_user_file,
    USER_RULE: new_places.write_user_rule,
}


@frozen
class Relocate(Intent):
    names: tuple[str, ...]
    destination: Destination
    text: str | None = None
    """The new wording, if the person gave one."""
    options: MoveOptions = field(default_factory=MoveOptions)
    """Its placement is not used: `destination` says where the text goes."""
    expect: tuple[str, ...] = ()

    audit = AuditAction("move", other_names=(MOVE_UP,))

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names, self.expect)
        path = stage_relocation(staging, memories, self.destination, self.text, self.options)
        moves = staging.staged.moves
        if any(Layer.POLICY in (old.layer, new.layer) for old, new in moves):
            staging.require_confirmation()
        summary = f"Move {describe_memories(memories)}"
        if path == memories[0].path and self.destination.section:
            summary += f" to the section {quoted(one_line(self.destination.section))}"
        elif self.destination.to and not all(memory.layer is self.destination.to for memory in memories):
            summary += f" to {self.destination.to}"
        elif path:
            summary += " to your own files" if is_outside(path) else f" to {path}"
        is_promotion = any(new.layer.rank > old.layer.rank for old, new in moves)
        return Outcome(summary, self.options.reason, audit_name=MOVE_UP if is_promotion else "")


def stage_relocation(
    staging: Staging,
    memories: Sequence[Memory],
    destination: Destination,
    text: str | None = None,
    options: MoveOptions | None = None,
) -> str:
    """Move memories and blocks to one place, with `text` as their new wording if it is given.

    Return the file that takes them, or "" if a blocker says why there is none. If an agent that got the
    text would not load that file, a pointer to it is left behind.
    """
    objections = [why_not_movable(memory) for memory in memories]
    for memory, objection in zip(memories, objections, strict=True):
        staging.check(gates.change_gates(staging, memory, objection), label(memory, memories))
    if any(objections):
        return ""
    try:
        return _Relocation(staging, memories, destination, text, options or MoveOptions()).stage()
    except NeedsInput as error:
        staging.check([gates.blocked(error.field, str(error), needs=error.field)])
        return ""


class _Relocation:
    def __init__(
        self,
        staging: Staging,
        memories: Sequence[Memory],
        destination: Destination,
        text: str | None,
        options: MoveOptions,
    ) -> None:
        self._staging = staging
        self._memories = sorted(memories, key=lambda memory: (memory.path, memory.line))
        self._source = self._memories[0]
        self._options = options
        self._destination = replace(destination, section=one_line(destination.section).lstrip("# "))
        self._places = places.places_for(staging.base, memories)
        own_text = text_to_move(self._memories)
        new_text = own_text if text is None else gathered([with_lf(text)])
        self._is_reworded = new_text != own_text
        self._moving = MovingText(self._memories, new_text, one_line(destination.title))

    def stage(self) -> str:
        self._check_text()
        destination = self._destination
        to = destination.to
        changes_layer = to is not None and any(memory.layer is not to for memory in self._memories)
        changes_workstream = to is Layer.WORKSTREAM and bool(self._options.justification.workstream)
        if to and (changes_layer or changes_workstream) and self._lets_layout_choose():
            return self._to_layer(to)
        into = chosen_place(self._staging, destination, self._places, self._source)
        if into not in places.INPUTS:
            return self._to_layout_place(into)
        self._require_free_to_leave()
        if into == places.SECTION:
            return self._to_section()
        if into == places.ON_DEMAND:
            return self._to_on_demand()
        if into == places.FILE:
            return self._to_named_file()
        return self._finish(_WRITERS[into](self._staging, self._with_why(), destination), into)

    # What the person asked for

    def _check_text(self) -> None:
        staging, destination = self._staging, self._destination
        if not self._moving.body.strip() and self._is_reworded:
            raise NeedsInput("text", "the new text is empty; to remove the text, archive it")
        typed = [destination.title, destination.when, destination.section, destination.file]
        staging.check(gates.secret_gate("\n".join(typed), "what you typed, line "))
        if self._is_reworded:
            staging.check(gates.secret_gate(self._moving.text, "your text, line "))
            check_rewrite(staging, self._memories, [self._moving.text])
        for glob in destination.paths:
            if not glob.strip() or not glob.isprintable() or is_outside(glob) or ".." in glob.split("/"):
                raise NeedsInput("paths", "give each glob from the project's root, such as src/**/*.ts")

    def _lets_layout_choose(self) -> bool:
        """Tell whether the destination leaves it to a layout to choose the file."""
        return self._destination.into not in places.INPUTS and not self._destination.file

    def _require_free_to_leave(self) -> None:
        for memory in self._memories:
            if memory.is_fixed_in_place:
                advice = "promote it, which makes a copy" if memory.is_block else "move some of its blocks"
                raise NeedsInput("move", f"its own tool needs {memory.path} as it is; {advice}")

    def _with_why(self) -> MovingText:
        """Add the person's why to the text, as a layout does for its own places."""
        why = one_line(self._options.justification.why)
        if not why or all(map(layer_gates.stated_reason, self._memories)):
            return self._moving
        return replace(self._moving, text=f"{self._moving.text}\n**Why:** {why}\n")

    # Each kind of place

    def _to_layer(self, to: Layer) -> str:
        """Move each memory as a promotion would. Blocks, and text that is changed, become one memory."""
        staging, destination, memories = self._staging, self._destination, self._memories
        is_joined = len(memories) > 1 and any(memory.is_block for memory in memories)
        if is_joined or self._is_reworded or destination.title:
            return self._to_layout(to)
        placement = Placement(destination.into, destination.section, destination.paths)
        options = replace(self._options, placement=placement)
        path = ""
        for memory in memories:
            moved = stage_move(staging, memory, to, options, about=label(memory, memories))
            path = moved.path if moved else path
        return path

    def _to_layout_place(self, into: str) -> str:
        self._destination = replace(self._destination, into=into)
        source = self._source
        in_own_layer = places.layout_places(self._staging.layouts, source.layer, source.workstream)
        layer = source.layer if into in in_own_layer else Layer.POLICY
        if layer is source.layer:
            self._require_free_to_leave()
        if "paths" in self._places[into] and not self._destination.paths:
            self._warn_of_no_paths()
        return self._to_layout(layer)

    def _warn_of_no_paths(self) -> None:
        globs = named_globs(self._staging.base, self._moving.text)
        advice = f"; the text names {', '.join(globs)}" if globs else ""
        self._staging.check(
            [gates.warning("paths", f"with no paths, it loads at every start{advice}", "paths")]
        )

    def _to_layout(self, layer: Layer) -> str:
        staging, source = self._staging, self._source
        justification = with_workstream(staging, source, layer, self._options.justification)
        for memory in self._memories:
            no_route = layer_gates.route_gate(memory, layer, justification.workstream)
            if no_route and memory.layer is not layer:
                staging.check(no_route, label(memory, self._memories))
                return ""
        if layer is Layer.WORKSTREAM and not justification.workstream:
            raise NeedsInput("workstream", "name the workstream that it belongs to")
        self._options = replace(self._options, justification=justification)
        place = new_places.write_to_layout(staging, self._moving, self._destination, layer, self._options)
        return self._finish(place, self._destination.into)

    def _to_section(self) -> str:
        staging, path, title = self._staging, self._source.path, self._destination.section
        if not title:
            raise NeedsInput("section", "name the section; one that the file lacks is added")
        section = find_section(outline_of_file(staging.workspace.content(path)), title)
        for memory in self._memories:
            if section and section.start in staging.workspace.lines_of(memory):
                raise NeedsInput("section", f"{quoted(title)} is part of what moves; choose another section")
        staging.remove(self._memories, kept_section=title)
        place = new_places.add_to_file(staging, self._moving, path, title)
        self._recorder.record(place)
        return path

    def _to_on_demand(self) -> str:
        staging, source = self._staging, self._source
        archiver = staging.layout(source.layout).archiver
        is_as_it_was = not self._is_reworded and not self._destination.title
        if is_as_it_was and all(self._has_load_key(memory) for memory in self._memories):
            for memory in self._memories:
                stage_load(staging, memory, Load.ON_DEMAND, label(memory, self._memories))
            return ""
        path = archiver.on_demand_path(body_as_block(source), self._moving.title)
        if not path:
            raise NeedsInput("into", f"{source.path} has no on-demand place of its own; name a file")
        return self._set_aside(staging.workspace.free_path(path))

    def _has_load_key(self, memory: Memory) -> bool:
        """Tell whether its own header can put it on demand, so that it need not move."""
        return self._staging.archiver(memory).with_load(memory, Load.ON_DEMAND) is not None

    def _to_named_file(self) -> str:
        staging = self._staging
        path = new_places.named_file(staging, self._moving, self._destination.file)
        layout = staging.layout_for(path)
        is_on_demand_place = layout is not None and layout.name == places.ON_DEMAND
        if is_on_demand_place and not staging.workspace.exists(path) and not self._destination.section:
            return self._set_aside(path)
        place = new_places.add_to_file(staging, self._with_why(), path, self._destination.section)
        return self._finish(place, places.FILE)

    def _set_aside(self, path: str) -> str:
        """Write the file as its layout does, with the header that lets the text be brought back."""
        moving = self._moving
        first, *others = self._asides(path)
        stage_asides(self._staging, [replace(first, text=as_page(moving.title, moving.body), is_titled=True)])
        self._leave_pointers(others)
        arrival = next(iter(self._staging.parse(path).memories), None)
        for memory in self._memories:
            if arrival is None:
                self._recorder.record_document(memory, path)
            elif memory.path != self._source.path:
                self._recorder.record_memory(memory, arrival)
        if arrival is None:
            self._relink_document(path)
        return path

    # What every move ends with

    def _finish(self, place: Place, into: str) -> str:
        """Take the text out of its old place, and record its new one."""
        staging, workspace = self._staging, self._staging.workspace
        if not staging.parse(workspace.real(place.path)).memories:
            self._relink_document(place.path)
        left_out = self._readers_left_out(place.path)
        if left_out and into != places.FILE:
            staging.warn("pointer", f"{join_names(left_out)} would not load {place.path}, so a pointer stays")
        if left_out or (into == places.FILE and self._destination.when):
            self._leave_pointers(self._asides(place.path))
        else:
            staging.remove([memory for memory in self._leaving if memory.path not in workspace.moves])
        self._recorder.record(place)
        return place.path

    @property
    def _recorder(self) -> RelocationRecord:
        return RelocationRecord(self._staging, self._moving, self._destination.to, self._options)

    @property
    def _leaving(self) -> list[Memory]:
        return [memory for memory in self._memories if not memory.is_fixed_in_place]

    def _relink_document(self, path: str) -> None:
        """Make relative links lead where they led. In a file that is a memory, the engine does that."""
        staging = self._staging
        before = staging.base.context.content(path) or ""
        content = staging.workspace.content(path)
        for memory in self._memories:
            content = with_links_moved(staging, memory, content, path, older_text=before)
        staging.workspace.write(path, content)

    def _readers_left_out(self, path: str) -> list[str]:
        """List the profiles that get the text now, and would have no way to its new file."""
        staging = self._staging
        sources = {memory.path for memory in self._leaving} - staging.workspace.moves.keys()
        new_memories = staging.parse(path).memories
        is_other_layer = bool(new_memories) and new_memories[0].layer is not self._source.layer
        if is_outside(path) or (self._destination.to and is_other_layer):  # who gets it is meant to change
            return []
        before, after = reach_of(staging.base), reach_of(staging.snapshot())
        real_path = staging.workspace.real(path)
        left_out = []
        for name, routes in before.routes.items():
            gets_it = any(any(before.sources_of(routes, source)) for source in sources)
            if gets_it and not any(after.sources_of(after.routes_named(name), real_path)):
                left_out.append(name)
        return left_out

    def _asides(self, path: str) -> list[Aside]:
        """Return one pointer for each file that the text leaves."""
        destination = self._destination
        when = destination.when
        if not when and destination.paths:
            when = f"you work on {', '.join(f'`{glob}`' for glob in destination.paths)}"
        by_file: dict[str, list[Memory]] = {}
        for memory in self._leaving:
            by_file.setdefault(memory.path, []).append(body_as_block(memory))
        keeps_heading = len(self._memories) == 1 and self._moving.title == self._source.title
        title = "" if keeps_heading else self._moving.title
        return [Aside(memories=blocks, title=title, path=path, when=when) for blocks in by_file.values()]

    def _leave_pointers(self, asides: Sequence[Aside]) -> None:
        for aside in asides:
            write_pointer(self._staging, aside, aside.path)
            self._staging.remove(aside.memories[1:])
