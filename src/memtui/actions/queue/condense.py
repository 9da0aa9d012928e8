"""Write a short form of long texts to a layer, and keep the originals on demand, linked from it."""

from collections.abc import Sequence
from dataclasses import field, replace
from textwrap import indent

from memtui.actions.engine import gates, layer_gates, warnings
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_memories, find_memories, label
from memtui.actions.engine.moving import MoveOptions, justification_marks, with_workstream
from memtui.actions.engine.omissions import RULES_ONLY, check_rewrite
from memtui.actions.engine.open_proposals import granted_proposal
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.defaults import default_short_form_layer
from memtui.actions.queue.originals import Original, keep_on_demand, must_leave_its_file, why_stuck
from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.layouts.archiver import ReadPointer
from memtui.layouts.leaving_text import regions_in
from memtui.layouts.protocol import Draft
from memtui.model.audit_names import CONDENSE
from memtui.model.change import Mark
from memtui.model.inbox import Incident
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.proposal import Justification, Proposal
from memtui.queries.inbox.incidents import incident_as_memory
from memtui.queries.lifecycle.availability import why_not_condensable
from memtui.queries.lifecycle.short_form import ShortForm, suggest_short_form
from memtui.queries.lookup import find_incident_named
from memtui.text.content import line_end, with_line_end
from memtui.text.display import one_line
from memtui.text.parts import text_start
from memtui.text.read_pointers import pointer_sentence

_KINDS_THAT_CARRY_OVER = ("lesson", "rule", "directive", "fact")


@frozen
class Condense(Intent):
    """Condense memories, blocks and incidents. For proposals there is `ApproveCondensed`."""

    names: tuple[str, ...]
    form: ShortForm | None = None
    """One short form for them all. With None, each gets the one that memtui suggests."""
    to: Layer | None = None
    options: MoveOptions = field(default_factory=MoveOptions)
    expect: tuple[str, ...] = ()

    audit = AuditAction(CONDENSE, is_written_by_hand=True)

    def stage(self, staging: Staging) -> Outcome:
        memories = self._find(staging)
        groups = [memories] if self.form else [[memory] for memory in memories]
        layers = set()
        for group in groups:
            to = self.to or default_short_form_layer(staging.base, group)
            originals = [Original(memory, granted_proposal(staging, memory, to)) for memory in group]
            about = "" if self.form else label(group[0], memories)
            stage_short_form(staging, originals, self.form, to, self.options, about=about)
            layers.add(to)
        staging.require_confirmation()
        where = f" as {layers.pop()}" if len(layers) == 1 else ""
        return Outcome(f"Condense {describe_memories(memories)}{where}", self.options.reason)

    def _find(self, staging: Staging) -> list[Memory]:
        hashes = dict(zip(self.names, self.expect, strict=False))
        incidents: dict[str, Incident] = {}
        memory_names = []
        for name in self.names:
            incident = find_incident_named(staging.base, name)
            if incident:
                incidents[incident.path] = incident
                staging.check(gates.hash_gate(incident.hash, hashes.get(name, "")))
                staging.expect_unchanged(incident.hash)
            else:
                memory_names.append(name)
        memories = find_memories(staging, memory_names, [hashes.get(name, "") for name in memory_names])
        return [*memories, *map(incident_as_memory, incidents.values())]


def stage_short_form(
    staging: Staging,
    originals: Sequence[Original],
    typed: ShortForm | None,
    to: Layer,
    options: MoveOptions,
    replacing: Sequence[Memory] = (),
    about: str = "",
) -> Memory | None:
    """Stage one short form for these originals, and return it. Return None if it has nowhere to go."""
    memories = [original.memory for original in originals]
    for memory in memories:
        objection = why_not_condensable(memory, to) or why_stuck(staging, memory)
        if objection:
            raise Refused(f"{memory.id} cannot be condensed: {objection}")

    if options.drafted_by:
        staging.note_foreign_text(options.drafted_by)
    justification = _justification(staging, originals, to, options, replacing)
    suggested = suggest_short_form(memories)
    form = _complete(typed, suggested, options, justification)
    # The original is linked, so a why that only it gives is enough for the gate.
    _check_originals(
        staging, memories, to, options, replace(justification, why=form.why or suggested.why), about
    )
    _check_text(staging, memories, form, replacing, about)
    if to is Layer.WORKSTREAM and not justification.workstream:
        return None

    host = _host(memories, to, options)
    kept = [
        keep_on_demand(staging, original, label(original.memory, memories) or about) for original in originals
    ]
    paths = list(dict.fromkeys(memory.path for memory in kept))
    if host:
        short = _write_in_place(staging, host, form, paths)
    else:
        draft = draft_short_form(staging, memories, form, to, options, justification)
        short = write_with_links(
            staging, replace(draft, beside=replacing[0].path if replacing else ""), paths
        )
    if any(original.proposal for original in originals):
        staging.entry.add_marks(short, {Mark.SHORT_FORM.value: "true"})
    staging.remove([memory for memory in memories if must_leave_its_file(memory) and memory is not host])
    for memory in memories:
        staging.note_copy(memory, short)
    if short.tokens >= sum(memory.tokens for memory in memories):
        staging.warn("short", "the short form, with its link, is no shorter than the original", about)
    staging.show_first(short.path)
    return short


def _justification(
    staging: Staging,
    originals: Sequence[Original],
    to: Layer,
    options: MoveOptions,
    replacing: Sequence[Memory],
) -> Justification:
    proposed = Justification(workstream=next((old.workstream for old in replacing if old.layer is to), ""))
    for original in reversed(originals):
        proposed = Justification(enforced_by=original.memory.enforced_by).over(proposed)
        if original.proposal:
            proposed = original.proposal.justification.over(proposed)
    return with_workstream(staging, originals[0].memory, to, options.justification_over(proposed))


def _complete(
    typed: ShortForm | None, suggested: ShortForm, options: MoveOptions, justification: Justification
) -> ShortForm:
    """Fill in the title and the why, if the short form has none."""
    form = typed or suggested
    why = form.why or options.justification.why
    if not why and not suggested.why:
        why = justification.why
    return ShortForm(one_line(form.title) or suggested.title, form.rule, why)


def _check_originals(
    staging: Staging,
    memories: Sequence[Memory],
    to: Layer,
    options: MoveOptions,
    justification: Justification,
    about: str,
) -> None:
    """Put each original through the gates that it would meet if it went to the layer whole."""
    for memory in memories:
        if memory.layer is to:
            checks = list(gates.change_gates(staging, memory))
        else:
            checks = list(layer_gates.move_gates(staging, memory, to, justification))
        checks += warnings.about_hidden_text(memory)
        staging.check(options.apply_override(checks), label(memory, memories) or about)
    if options.placement.line:
        raise Refused("a short form is more than one line; give its text with --text, and leave out --line")


def _check_text(
    staging: Staging, memories: Sequence[Memory], form: ShortForm, replacing: Sequence[Memory], about: str
) -> None:
    staging.check(gates.required(form.rule, "rule", "write the rule that agents should follow"), about)
    staging.check(gates.secret_gate(form.text, "the short form, line "), about)
    short = replace(memories[0], title=form.title, text=form.text, body=form.text, line=1, portable_text="")
    staging.check(warnings.about_text(staging.base, short, [*memories, *replacing]), about)
    staging.advise(warnings.about_likeness(staging.base, short, [*memories, *replacing]), about)
    check_rewrite(staging, memories, [form.text], about, kinds=RULES_ONLY)


def _host(memories: Sequence[Memory], to: Layer, options: MoveOptions) -> Memory | None:
    """Return the entry or the block whose place the short form takes, if it stays in that layer."""
    placement = options.placement
    if placement.into or placement.section or placement.paths:
        return None
    for memory in memories:
        is_same_workstream = options.justification.workstream in ("", memory.workstream)
        if must_leave_its_file(memory) and memory.layer is to and is_same_workstream:
            return memory
    return None


def _nameable(staging: Staging, paths: Sequence[str], linking_file: str) -> list[str]:
    """Return the files that `linking_file` may name. A shared file never names a private one."""
    private = staging.context.private_files(paths)
    if private and staging.context.surely_private_files([linking_file]):
        return list(paths)
    return [path for path in paths if path not in private]


def _pointers(paths: Sequence[str]) -> str:
    if len(paths) == 1:
        return pointer_sentence(paths[0])
    return "\n".join(f"- {pointer_sentence(path)}" for path in paths)


def _write_in_place(staging: Staging, host: Memory, form: ShortForm, paths: Sequence[str]) -> Memory:
    linked = _nameable(staging, paths, host.path)
    if not linked:
        raise Refused(f"git ignores {paths[0]}, so {host.path} cannot link to it; change .gitignore first")
    *others, last = linked
    stays = f"{form.body}\n\n{_pointers(others)}".strip()
    bullet = host.text[: text_start(host.text)]
    if bullet.strip():  # it is an item, and its list must stay one
        stays = bullet + indent(stays, " " * len(bullet)).lstrip()
    title = "" if form.title == host.title else form.title
    text = staging.layout(host.layout).archiver.pointer(host, ReadPointer(last, title=title, stays=stays))
    regions = regions_in(host)
    if regions:
        text += "\n" + regions
    short = staging.memory_at(staging.rewrite(host, with_line_end(text, line_end(host.text))))
    staging.entry.record(short)
    return short


def draft_short_form(
    staging: Staging,
    memories: Sequence[Memory],
    form: ShortForm,
    to: Layer,
    options: MoveOptions,
    justification: Justification,
) -> Draft:
    first = memories[0]
    private = staging.context.private_files({memory.path for memory in memories})
    sources = [source for memory in memories if memory.path not in private for source in memory.sources]
    load = options.load
    if not load and any(memory.load is Load.ALWAYS or memory.asks_always for memory in memories):
        load = Load.ALWAYS
    authors = dict.fromkeys(memory.author for memory in memories if memory.author)
    return Draft(
        title=form.title,
        body=form.body,
        layer=to,
        author=", ".join(authors) or staging.actor.name,
        justification=replace(justification.over(Justification(sources=tuple(sources))), why=""),
        load=load,
        layout=first.layout,
        keys={"kind": first.kind} if first.kind in _KINDS_THAT_CARRY_OVER else {},
        placement=options.placement,
    )


def write_with_links(
    staging: Staging, draft: Draft, paths: Sequence[str], proposal: Proposal | None = None
) -> Memory:
    """Write a draft to its layer, with a link to each of these files that it may name."""
    # Its file is not known yet, so at first it names only what any file may name.
    private = staging.context.private_files(paths)
    shared = [path for path in paths if path not in private]
    layout, place = staging.place(replace(draft, body=f"{draft.body}\n\n{_pointers(shared)}".strip()))
    short = staging.memory_at(place)
    also_named = [path for path in _nameable(staging, paths, short.path) if path in private]
    if also_named:
        pointers = with_line_end(f"\n{_pointers(also_named)}\n", line_end(short.text))
        short = staging.memory_at(staging.rewrite(short, short.text + pointers))
    elif private:
        staging.check([gates.met("link", "a private original is not named in the short form")])
    marks = justification_marks(layout, draft.justification)
    staging.entry.record(short, proposal=proposal, agree_always=draft.load is Load.ALWAYS, marks=marks)
    return short
