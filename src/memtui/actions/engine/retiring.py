"""Record what a person's Change retires or keeps, so that only text which truly comes back is reported."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from memtui.actions.engine.staging import Staging
from memtui.model.audit import AuditEntry
from memtui.model.audit_names import APPROVE, CONDENSE, MOVE_UP, PROMOTE, REJECT
from memtui.model.change import Mark, Subject
from memtui.model.proposal import ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.conflicting_reviews import KEPT
from memtui.queries.governance.retired.matching import Overlap, memories_in_use, overlaps, phrases_of
from memtui.queries.governance.retired.retirements import ALL, Retirement
from memtui.queries.governance.returned import ReturnedText, returned_in
from memtui.text.display import quoted
from memtui.text.same_words import digest_of, words_in

WAS_RETIRED = "was-retired"
# With these actions, a person agrees to the whole text of each memory that the entry names.
_ENDORSING = ("accept", "confirm", "pin", APPROVE, CONDENSE, MOVE_UP, PROMOTE)
# `fit` archives text only to save tokens, so that text does not count as retired.
_FIT = "fit"


def stage_retirements(staging: Staging, after: Snapshot, action: str, edited_paths: Sequence[str]) -> None:
    if staging.entry.undoes:
        return
    _keep_what_is_chosen(staging, after, action, edited_paths)
    if action != _FIT:
        _mark_what_is_retired(staging, after, action)


def record_kept(staging: Staging, item: ReturnedText) -> None:
    for sighting in item.sightings:
        name = sighting.retirement.name
        marks = {Mark.STAYS.value: " ".join(sorted(sighting.sentences))}
        staging.entry.subjects.append(Subject(f"{KEPT}:{name}", item.path, KEPT, name, marks=marks))


def _keep_what_is_chosen(staging: Staging, after: Snapshot, action: str, edited_paths: Sequence[str]) -> None:
    """Retired text that a person writes or approves has not come back. It is kept on purpose."""
    subjects = staging.entry.subjects if action in _ENDORSING else []
    endorsed = {(subject.path, subject.id) for subject in subjects}
    paths = {*map(after.own_name, edited_paths), *(path for path, _ in endorsed)}
    # What this Change retires has no marks yet, so it cannot be judged.
    known = staging.base.context.audit.by_id
    items = [item for item in returned_in(after, paths) if item.entry.id in known] if paths else []
    if not items:
        return
    were_back = set(_sentences_in(returned_in(staging.base, paths)))
    for item in items:
        memory = item.memory
        is_endorsed = memory and endorsed & {(memory.path, memory.id), (memory.path, memory.holder.id)}
        if is_endorsed or were_back.isdisjoint(_sentences_in([item])):
            record_kept(staging, item)
            staging.warn(WAS_RETIRED, f"this keeps {quoted(item.title, 50)} in use. {item.story}")
            staging.require_confirmation()


def _sentences_in(items: Iterable[ReturnedText]) -> Iterator[tuple[str, str]]:
    """Yield each retired sentence in these places, as the name of its retirement and its digest."""
    for item in items:
        for sighting in item.sightings:
            yield from ((sighting.retirement.name, sentence) for sentence in sighting.sentences)


def _mark_what_is_retired(staging: Staging, after: Snapshot, action: str) -> None:
    """Note which sentences stay in use. Later, nothing else could tell those from ones that have returned."""
    subjects = staging.entry.subjects
    pending = AuditEntry("", staging.context.now, "", action, "", subjects=tuple(subjects))
    bodies = dict(_retired_bodies(staging, action))
    if not bodies:
        return
    retirements = {
        position: Retirement(pending, subjects[position], body) for position, body in bodies.items()
    }
    in_use = memories_in_use(after)
    found = {each[0].retirement: each for each in overlaps(after, list(retirements.values()), in_use)}
    own_paths = {retirement.path for retirement in retirements.values()}
    twins = {(each.path, digest_of(words_in(each.body))) for each in in_use if each.path in own_paths}
    for position, retirement in retirements.items():
        digest = digest_of(words_in(retirement.body))
        marks = {Mark.RETIRED.value: digest}
        if (retirement.path, digest) in twins:  # its file has the same text a second time
            marks[Mark.STAYS.value] = ALL
        else:
            marks |= _marks_for_copies(after, found.get(retirement, ()))
        subjects[position] = replace(subjects[position], marks={**subjects[position].marks, **marks})


def _retired_bodies(staging: Staging, action: str) -> Iterator[tuple[int, str]]:
    """Yield the position of each subject that is archived or rejected, with its text."""
    archived = {
        (new.path, new.id): old
        for old, new in staging.staged.moves
        if new.is_archived and not old.is_archived and old.kind != "log"
    }
    rejected = {proposal.id: proposal for proposal in staging.base.proposals} if action == REJECT else {}
    for position, subject in enumerate(staging.entry.subjects):
        proposal = rejected.get(subject.proposal)
        if (subject.path, subject.id) in archived:
            yield position, archived[subject.path, subject.id].body
        elif proposal and proposal.new_text:
            yield position, proposal.new_text
        elif (
            proposal
            and proposal.subject
            and proposal.kind in (ProposalKind.SUBMISSION, ProposalKind.UNREVIEWED)
        ):
            yield position, proposal.subject.body


def _marks_for_copies(after: Snapshot, found: Sequence[Overlap]) -> dict[str, str]:
    """Return the marks that say which sentences of a retired text are still in use, and where."""
    digests: dict[Mark, set[str]] = {}
    for overlap in found:
        for phrase in phrases_of(after, overlap.memory):
            old = overlap.matches.get(phrase.sentence.key)
            if old and old.digest != phrase.digest:
                digests.setdefault(Mark.ALIKE, set()).add(old.digest)
            elif old:
                digests.setdefault(Mark.STAYS if overlap.is_near else Mark.ELSEWHERE, set()).add(old.digest)
    every_digest = {phrase.digest for overlap in found[:1] for phrase in overlap.retired}
    return {mark.value: _listed(each, every_digest) for mark, each in digests.items()}


def _listed(digests: Collection[str], every_digest: Collection[str]) -> str:
    return ALL if len(digests) == len(every_digest) else " ".join(sorted(digests))
