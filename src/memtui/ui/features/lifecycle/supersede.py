"""Supersede, merge, split and shorten memories."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from memtui.actions.budget.shorten_hook import ShortenHook
from memtui.actions.lifecycle.supersede import Supersede, starting_text
from memtui.actions.queue.drafts import successor_request
from memtui.curator.curator import Applied
from memtui.curator.editor import DraftFile, editor_command
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.hooks import Hook, hook_of, short_hook
from memtui.queries.lookup import find_memory
from memtui.queries.similarity.related import MIN_RELATED_PERCENT, rank_by_similarity
from memtui.text.content import with_lf
from memtui.text.display import escape, one_line, shorten, unescape
from memtui.ui.action import AppScreen
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.drafting.form import Drafting
from memtui.ui.features.lifecycle.drafts import edit_draft
from memtui.ui.features.lifecycle.writing import reveal_result
from memtui.ui.forms import DRAFTED_BY, PLACE_FIELDS, REASON, move_fields, move_options

# Each of these options opens the editor. Its value is the editor's title.
_REWRITE_OPTIONS: tuple[Option[Memory | str], ...] = (
    Option("Write its successor…", "Write the successor"),
    Option("Shorten it, and archive the original…", "Shorten it"),
    Option("Split it…", "Each line that starts with # begins a memory"),
)
_HOOK_OPTION: Option[Memory | str] = Option("Shorten its hook; the old one goes to its note…", "hook")
_MERGE_OPTION: Option[Memory | str] = Option("Merge them into a new one…", "Write the merged memory")
_MERGE_PAIR_OPTION: Option[Memory | str] = Option("Merge the pair into a new one…", _MERGE_OPTION.value)
# The built-in editor has a key for this. A person with an editor of their own gets an option instead.
_MODEL_OPTION: Option[Memory | str] = Option("Ask your agent for a draft…", "Model's draft")


def other_memories(snapshot: Snapshot, excluded: Sequence[Memory]) -> list[Memory]:
    refs = {memory.holder.ref for memory in excluded}
    return [
        memory for memory in snapshot.memories if memory.ref not in refs and memory.layer is not Layer.INDEX
    ]


async def similarity_options(
    screen: AppScreen, memory: Memory, others: Sequence[Memory]
) -> list[Option[Memory]]:
    """Return an option for each of `others`, the most similar to `memory` first."""
    options = []
    snapshot = screen.snapshot
    for related in await screen.backend.run(lambda _: rank_by_similarity(snapshot, memory, others)):
        other = related.memory
        note = other.layer.value
        if related.percent >= MIN_RELATED_PERCENT:
            note = f"{related.percent}% · {note}"
        options.append(Option(shorten(other.title, 200), other, note))
    return options


async def supersede(screen: AppScreen) -> None:
    replaced = screen.view.memories
    refs = screen.view.memory_refs
    hook = hook_of(screen.snapshot, replaced[0]) if len(replaced) == 1 else None
    counterpart = screen.view.counterpart
    chosen = await _choose_successor(screen, replaced, counterpart, has_hook=hook is not None)
    if not chosen:
        return
    if counterpart and chosen in (_MERGE_PAIR_OPTION, _MODEL_OPTION):
        refs += (counterpart.ref,)
    if hook and chosen.value == _HOOK_OPTION.value:
        await _shorten_hook(screen, hook)
        return
    if isinstance(chosen.value, Memory):
        hashes = tuple(memory.hash for memory in replaced)
        applied = await _review(screen, Supersede(refs, successors=(chosen.value.ref,), expect=hashes))
    else:
        applied = await _write_successor(screen, refs, editor_title=chosen.value)
    if applied:
        reveal_result(screen, applied)


async def _shorten_hook(screen: AppScreen, hook: Hook) -> None:
    ref = hook.entry.ref
    fields = [Field("hook", "Hook", short_hook(screen.snapshot, hook)), REASON]
    request = partial(successor_request, screen.snapshot, screen.backend.curator.actor, [ref])
    drafting = Drafting(request, lambda text: {"hook": one_line(text)})

    def build(values: Values) -> ShortenHook:
        return ShortenHook(ref, values["hook"], values["reason"], drafted_by=values[DRAFTED_BY])

    await screen.review("shorten", build, fields, form=drafting.form)


async def _choose_successor(
    screen: AppScreen, replaced: Sequence[Memory], counterpart: Memory | None, has_hook: bool
) -> Option[Memory | str] | None:
    options: list[Option[Memory | str]]
    if len(replaced) > 1:
        options = [_MERGE_OPTION]
    elif counterpart:
        options = [_MERGE_PAIR_OPTION]
    elif has_hook:
        options = [_HOOK_OPTION, _REWRITE_OPTIONS[0]]
    else:
        options = [*_REWRITE_OPTIONS]
    if editor_command() and _HOOK_OPTION not in options:
        options.append(_MODEL_OPTION)
    if not any(memory.is_essential for memory in replaced):
        others = other_memories(screen.snapshot, replaced)
        active = [memory for memory in others if memory.status is Status.ACTIVE]
        similar = await similarity_options(screen, replaced[0], active)
        for option in sorted(similar, key=lambda option: option.value != counterpart):
            options.append(Option(option.label, option.value, option.note))
    question = "What replaces them?" if len(replaced) > 1 else "What replaces it?"
    return await screen.ask(Picker(question, options))


async def _write_successor(screen: AppScreen, refs: tuple[str, ...], editor_title: str) -> Applied | None:
    # Look the memories up again, because the store may have changed while the picker was open.
    start = starting_text([find_memory(screen.snapshot, ref) for ref in refs])

    async def save(draft: DraftFile) -> Applied | None:
        return await _review(screen, Supersede(refs, text=draft.text, since=draft.since), draft.drafted_by)

    key = f"successor {refs}"
    ask_model = partial(_review_models_draft, screen, refs)
    if editor_title == _MODEL_OPTION.value:
        return await edit_draft(screen, key, editor_title, start, ask_model, skips_editor=True)
    return await edit_draft(screen, key, editor_title, start, save, ask_model)


async def _review_models_draft(screen: AppScreen, refs: tuple[str, ...], draft: DraftFile) -> Applied | None:
    """Open a form with the text so far, ask for a draft, and check the text as the person edits it."""

    def build(values: Values) -> Supersede:
        return Supersede(refs, text=unescape(values["text"]), options=move_options(values), since=draft.since)

    drafting = Drafting(
        partial(successor_request, draft.since, screen.backend.curator.actor, refs),
        lambda text: {"text": escape(text)},
        asks_at_once=True,
        drafted_by=draft.drafted_by,
    )
    text = Field("text", "Text", escape(with_lf(draft.text)), lines=screen.app.size.height // 3)
    others = [field for field in move_fields(screen.snapshot) if field.name not in PLACE_FIELDS]
    try:
        return await screen.review("supersede", build, [text, *others], form=drafting.form)
    finally:  # also when the app quits with the form open
        if drafting.opened:
            typed = drafting.opened.typed_values
            draft.drafted_by = typed[DRAFTED_BY]
            draft.save(unescape(typed["text"]))


async def _review(screen: AppScreen, intent: Supersede, drafted_by: str = "") -> Applied | None:
    def build(values: Values) -> Supersede:
        return replace(intent, options=replace(move_options(values), drafted_by=drafted_by))

    return await screen.review("supersede", build, move_fields(screen.snapshot))
