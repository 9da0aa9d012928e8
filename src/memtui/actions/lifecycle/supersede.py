"""Replace memories with others. Merging, splitting and shortening are the same Change."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from memtui.actions.engine import gates, warnings
from memtui.actions.engine.batch import find_memories, label, titles
from memtui.actions.engine.concurrent_edits import find_again, merge_edit
from memtui.actions.engine.moving import MoveOptions, body_less_title, stage_move, stage_new
from memtui.actions.engine.open_proposals import carry_proposals
from memtui.actions.engine.plan import Intent, Outcome, named
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import copy_to_archive, record_arrival
from memtui.errors import Refused, UsageError
from memtui.layouts.protocol import Draft
from memtui.model.change import Check, Mark, Verdict
from memtui.model.layer import LADDER, Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.proposal import Justification, Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.availability import why_not_archivable
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lookup import find_memory
from memtui.text.content import with_lf
from memtui.text.diff import keep_line_ends
from memtui.text.display import counted
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline, demote_headings

_INHERITED_KEYS = ("when",)
_OWN_FIELDS = ("supersedes", "superseded by", "status", "enforced by")


@dataclass(frozen=True)
class Supersede(Intent):
    olds: tuple[str, ...]
    successors: tuple[str, ...] = ()
    text: str = ""
    """In place of `successors`: new ones, each starting at a `# Title`."""
    options: MoveOptions = field(default_factory=MoveOptions)
    expect: tuple[str, ...] = ()
    since: Snapshot | None = field(default=None, repr=False)
    """The store as it was when `text` was begun. Later changes are merged in, unless `expect` is given."""

    def stage(self, staging: Staging) -> Outcome:
        if self.since and self.text.strip() and not self.expect:
            return self._brought_up_to_date(staging, self.since).stage(staging)
        olds = find_memories(staging, self.olds, self.expect)
        staging.needs_confirmation = True
        if bool(self.successors) == bool(self.text.strip()):
            raise UsageError("name a successor, or write its text")
        if self.successors:
            news = find_memories(staging, self.successors)
            self._hand_over(staging, olds, news)
            return Outcome("supersede", _summary(olds, len(news), titles(news)), self.options.reason)
        keeps_records = staging.layout(olds[0].layout).archiver.keeps_records
        if len(olds) == 1 and olds[0].is_fixed_in_place and not olds[0].is_archived and not keeps_records:
            _rewrite_in_place(staging, olds[0], self.text)
            return Outcome(
                "supersede", f"Rewrite {titles(olds)}, and archive the original", self.options.reason
            )
        drafts = _drafts(staging, olds, self.text)
        if _may_retire(staging, olds):
            below = LADDER[drafts[0].layer.rank - 1] if drafts[0].layer.rank else Layer.INDEX
            arrivals = list(
                filter(None, [stage_new(staging, draft, self.options, olds, below) for draft in drafts])
            )
            news = [staging.memory_at(arrival.place) for arrival in arrivals]
            staging.moves += [(replace(old, is_fixed_in_place=True), new) for old in olds for new in news]
            _link(staging, olds, news, arrivals[0].marks if arrivals else {})
        is_rewrite = [draft.title for draft in drafts] == [old.title for old in olds]
        new_title = "a new version" if is_rewrite else named([draft.title for draft in drafts], "memory")
        return Outcome("supersede", _summary(olds, len(drafts), new_title), self.options.reason)

    def _brought_up_to_date(self, staging: Staging, since: Snapshot) -> "Supersede":
        """Return this intent with what others have changed in the old memories merged into its text."""
        then = [find_memory(since, name) for name in self.olds]
        now = [find_again(staging, memory, since) for memory in then]
        paths = ", ".join(dict.fromkeys(memory.path for memory in now))
        text = merge_edit(staging, paths, starting_text(then), self.text, starting_text(now))
        return replace(self, olds=tuple(memory.ref for memory in now), text=text, since=None)

    def _hand_over(self, staging: Staging, olds: Sequence[Memory], news: Sequence[Memory]) -> None:
        layers = {new.ref: highest_layer([*olds, new]) for new in news}
        are_fit = [_may_succeed(staging, olds, new, layers[new.ref]) for new in news]
        if all(are_fit) and _may_retire(staging, olds):
            risen = [
                _rise(staging, new, layers[new.ref], self.options, olds, None, label(new, news))
                for new in news
            ]
            _link(staging, olds, list(filter(None, risen)))


def highest_layer(memories: Sequence[Memory]) -> Layer:
    return max((memory.layer for memory in memories), key=lambda layer: layer.rank)


def _summary(olds: Sequence[Memory], count: int, new_title: str) -> str:
    if count > 1:
        return f"Split {titles(olds)} into {counted(count, 'memory', 'memories')}"
    return (
        f"Merge {titles(olds)} into {new_title}"
        if len(olds) > 1
        else f"Supersede {titles(olds)} with {new_title}"
    )


def stage_rise(
    staging: Staging,
    memory: Memory,
    to: Layer,
    ruling: MoveOptions,
    olds: Sequence[Memory],
    proposal: Proposal | None = None,
    about: str = "",
) -> None:
    """A move that also supersedes `olds`, if there are any."""
    if not olds:
        stage_move(staging, memory, to, ruling, proposal, about)
    elif _may_succeed(staging, olds, memory, to) and _may_retire(staging, olds):
        staging.check([Check("supersedes", Verdict.WARNING, f"{titles(olds)} will be archived")], about)
        _link(staging, olds, list(filter(None, [_rise(staging, memory, to, ruling, olds, proposal, about)])))


def _may_retire(staging: Staging, olds: Sequence[Memory]) -> bool:
    for old in olds:
        staging.check(gates.change_gates(staging, old, why_not_archivable(old)), label(old, olds))
    return not any(map(why_not_archivable, olds))


def _may_succeed(staging: Staging, olds: Sequence[Memory], new: Memory, to: Layer) -> bool:
    lineage = lineage_of(staging.base)
    objections = [check for old in olds for check in gates.succession_gates(lineage, old, new, to)]
    staging.check(objections)
    return not objections


def _rise(
    staging: Staging,
    new: Memory,
    to: Layer,
    ruling: MoveOptions,
    olds: Sequence[Memory],
    proposal: Proposal | None,
    about: str,
) -> Memory | None:
    """The successor as it is once it has passed the gates of its predecessors' layer."""
    if to is new.layer and not (proposal and proposal.kind is ProposalKind.SUBMISSION):
        staging.check(gates.change_gates(staging, new), about)
        staging.check(warnings.about_text(staging.base, new, olds), about)
        staging.record(new, new, proposal)
        return new
    workstream = next((old.workstream for old in olds if old.layer is to), "")
    asked = ruling.justification.over(proposal.justification if proposal else Justification())
    justification = replace(ruling.justification, workstream=asked.workstream or workstream)
    return stage_move(staging, new, to, replace(ruling, justification=justification), proposal, about, olds)


def _link(
    staging: Staging,
    olds: Sequence[Memory],
    news: Sequence[Memory],
    marks_of_new: dict[Mark, str] | None = None,
) -> None:
    """Write both links, and archive the old ones. `marks_of_new` is for successors just written."""
    are_new = marks_of_new is not None
    if not news:
        return
    places = []
    for new in news:
        archiver = staging.layout(new.layout).archiver
        names = [link.name for link in new.supersedes if not link.in_part]
        cited = {m.ref for name in names for m in lineage_of(staging.base).named(name, new, in_use=True)}
        names += [
            archiver.cite(old)
            for old in olds
            if old.ref not in cited and is_outside(old.path) <= is_outside(new.path)
        ]
        places.append(staging.rewrite(new, archiver.with_predecessors(new, names)))
    shelved = [copy_to_archive(staging, old, news) for old in olds]
    pair = str(len(staging.subjects) + 1)
    for new, place in zip(news, places, strict=True):
        linked = staging.memory_at(place)
        agreed = are_new and any(old.load is Load.ALWAYS for old in olds)
        staging.record(
            linked,
            None if are_new else new,
            agree_always=agreed,
            marks=_successor_marks(pair, linked, olds) | (marks_of_new or {}),
        )
        carry_proposals(staging, new, linked)
    for old, place in zip(olds, shelved, strict=True):
        record_arrival(staging, old, place, {Mark.REPLACED: pair})


def _successor_marks(pair: str, new: Memory, olds: Sequence[Memory]) -> dict[Mark, str]:
    """One that takes over an id takes over its uses, but not the doubt that its failures cast."""
    failures = sum(old.failures for old in olds if old.id == new.id)
    return {Mark.REPLACES: pair} | ({Mark.FAILURES: str(failures)} if failures else {})


def _rewrite_in_place(staging: Staging, old: Memory, text: str) -> None:
    """For a file that its tool looks for by name."""
    text = keep_line_ends(old.text, text)
    if text == old.text:
        raise Refused("the text is as it was; nothing was changed")
    staging.check([*gates.change_gates(staging, old), *gates.secret_gate(text, "your text, line ")])
    shelved = staging.layout(old.layout).archiver.archive(old, (), staging.workspace)
    new = staging.memory_at(staging.rewrite(old, text))
    staging.check(warnings.about_text(staging.base, new))
    record_arrival(staging, old, shelved, {Mark.REPLACED: "1"})
    staging.record(new, marks=_successor_marks("1", new, [old]))
    carry_proposals(staging, old, new)


def starting_text(olds: Sequence[Memory]) -> str:
    """What an editor opens on, for a person to make the successor of."""
    if len(olds) == 1 and olds[0].is_fixed_in_place and not olds[0].portable_text:
        return with_lf(olds[0].text)
    bodies = []
    for old in olds:
        outline = Outline(body_less_title(old))
        lines = demote_headings(outline.lines, outline.headings, 2)
        byline = range(outline.field_block(0)[1])
        dropped = {index for index in byline if (outline.field_at(index) or ("",))[0] in _OWN_FIELDS}
        bodies.append("\n".join(line for index, line in enumerate(lines) if index not in dropped).strip("\n"))
    return f"# {olds[0].title}\n\n" + "\n\n".join(bodies) + "\n"


def _drafts(staging: Staging, olds: Sequence[Memory], text: str) -> list[Draft]:
    """Each successor takes the place, the sources and the enforcement of the highest of `olds`."""
    model = next(old for old in olds if old.layer is highest_layer(olds))
    header = read_header(text)
    outline = Outline(with_lf(text[header.body_start :]))
    titled = {heading.index: heading.title for heading in outline.headings if heading.level == 1}
    first = outline.first_content() or 0
    sources = tuple(dict.fromkeys(s for old in olds if not old.is_entry for s in old.sources))
    justification = Justification(
        model.workstream, sources + header.items("sources"), enforced_by=model.enforced_by
    )
    usual = Load.ALWAYS if model.layer is Layer.POLICY or model.is_entry else Load.ON_DEMAND
    drafts = []
    for start, end in pairwise([*sorted({first, *titled}), len(outline.lines)]):
        title = titled.get(start) or model.title
        body = "\n".join(outline.lines[start + (start in titled) : end]).strip("\n")
        keys = {"kind": model.kind, "description": model.description if title == model.title else ""}
        keys |= {key: model.other_keys[key] for key in _INHERITED_KEYS if key in model.other_keys}
        keys |= {
            key: header.text(key) for key in ("kind", "description", *_INHERITED_KEYS) if header.text(key)
        }
        load = model.load if model.load in (Load.ALWAYS, Load.ON_DEMAND) else usual
        drafts.append(
            Draft(
                title,
                body,
                model.layer,
                staging.actor.name,
                justification,
                load,
                None,
                model.layout,
                keys,
                beside=model.path,
            )
        )
    return drafts
