"""Put the effect of a change into words. They lead every preview."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from memtui.model.layer import Layer
from memtui.model.reach import Reach
from memtui.queries.reach.effect import Effect, Shift
from memtui.text.blocks.tree import Kind
from memtui.text.display import MOST_NAMED, counted, join_names, quoted
from memtui.text.parts import entry_spans
from memtui.text.read_pointers import has_pointer
from memtui.text.regex import Regex

# Bold marks, and the target of a link
_MARKUP = Regex(r"\*\*|(?<=\])\([^()]*\)")
_QUOTED_LENGTH = 90
_REWORDED_SCORE = 75
_MOST_COMPARED = 300
_ROUNDING = 2
"""Two estimates of the same added text may differ by this many tokens."""


class Tone(Enum):
    HEADLINE = auto()
    PLAIN = auto()
    LOSS = auto()
    RULE_LOSS = auto()


class EffectLine(NamedTuple):
    tone: Tone
    text: str


def describe_effect(effects: Sequence[Effect], most: int = MOST_NAMED) -> list[EffectLine]:
    """Describe the effect, losses first. Profiles that change alike share their lines."""
    if not effects:
        return [EffectLine(Tone.HEADLINE, "No agent gets more or less than before.")]
    groups: dict[object, list[Effect]] = {}
    for effect in [effect for effect in effects if _is_worth_a_line(effect)] or effects:
        growth = effect.tokens_after - effect.tokens_before
        counts = (growth, len(effect.lost), len(effect.deferred), len(effect.gained))
        lost = frozenset(shift.sentence for shift in effect.lost if not shift.is_derived)
        groups.setdefault((counts, lost), []).append(effect)
    ordered = sorted(groups.values(), key=lambda group: _harm_of(group[0]), reverse=True)
    lines = [line for group in ordered[:most] for line in _describe_group(group, most)]
    others = [effect for group in ordered[most:] for effect in group]
    if others:
        losing = sum(bool(effect.lost) for effect in others)
        outcome = f"{losing:,} of them losing something" if losing else "none of them losing anything"
        lines.append(EffectLine(Tone.HEADLINE, f"and {counted(len(others), 'more profile')}, {outcome}"))
    return lines


def describe_growth(effects: Sequence[Effect]) -> str:
    """Say in one short line how much more, or less, agents load at start."""
    changes = {effect.profile: effect.tokens_after - effect.tokens_before for effect in effects}
    changes = {profile: change for profile, change in changes.items() if change}
    if not changes:
        return "No agent loads more or less at start."
    first = max(changes, key=lambda profile: abs(changes[profile]))
    largest = changes.pop(first)
    text = f"{largest:+,} tokens at start for {_who(first, list(changes))}"
    is_alike = all(abs(change - largest) <= _ROUNDING for change in changes.values())
    return text if is_alike else f"up to {text}"


def _who(first: str, others: Sequence[str]) -> str:
    if len(others) > 1:
        return f"{first} and {counted(len(others), 'other')}"
    return " and ".join([first, *others])


def describe_losses(effects: Sequence[Effect]) -> list[EffectLine]:
    """Return only what is lost or reworded, lost rules first, with one line for each kind of loss."""
    lines: list[EffectLine] = []
    for tone, text in describe_effect([effect for effect in effects if effect.lost]):
        if tone is Tone.LOSS and text.startswith(" "):  # an item of the list that the line above opens
            lines[-1] = EffectLine(lines[-1].tone, f"{lines[-1].text} {text.strip()}")
        elif tone in (Tone.LOSS, Tone.RULE_LOSS):
            lines.append(EffectLine(tone, text))
    return sorted(dict.fromkeys(lines), key=lambda line: line.tone is not Tone.RULE_LOSS)


def _is_worth_a_line(effect: Effect) -> bool:
    """A profile that only gains a link to something is left to the JSON."""
    loads_more = any(shift.after is not Reach.LINKED for shift in effect.gained)
    return bool(effect.lost or effect.deferred) or loads_more or effect.tokens_before != effect.tokens_after


def _harm_of(effect: Effect) -> tuple[bool, int]:
    return effect.loses_rule, max((shift.before.rank for shift in effect.lost), default=0)


def describe_loss(effects: Sequence[Effect], changed_paths: Sequence[str]) -> str:
    """Count the files that a change puts out of reach without touching them, or return ""."""
    lost = (shift for effect in effects for shift in effect.lost)
    paths = {shift.path for shift in lost if shift.before is not Reach.START} - set(changed_paths)
    return f"{counted(len(paths), 'other file is', 'other files are')} out of reach now." if paths else ""


def _describe_group(group: Sequence[Effect], most: int) -> Iterator[EffectLine]:
    effect, *others = group
    who = _who(effect.profile, [other.profile for other in others])
    tokens = f"{effect.tokens_before:,} → {effect.tokens_after:,} tokens"
    if effect.tokens_before == effect.tokens_after:
        tokens = f"stays at {effect.tokens_after:,} tokens"
    losses = list(_describe_losses(effect, most))
    yield EffectLine(Tone.HEADLINE, f"{who}  {tokens}" if losses else f"{who}  {tokens}  nothing is lost")
    yield from losses
    for text in (_describe_rules(effect), _describe_deferred(effect), _describe_gains(effect)):
        if text:
            yield EffectLine(Tone.PLAIN, text)


def _describe_losses(effect: Effect, most: int) -> Iterator[EffectLine]:
    reworded, gone = split_reworded(effect)
    unlisted = [shift for shift in gone if _list_of(shift)]
    pointers = [shift for shift in gone if shift.is_dead_pointer and not _list_of(shift)]
    gone = [shift for shift in gone if not shift.is_dead_pointer and not _list_of(shift)]
    rules = [shift for shift in gone if shift.is_rule]
    if len(rules) == 1:
        yield EffectLine(Tone.RULE_LOSS, f"✗ 1 rule is lost: {_quote(rules[0])}")
    elif rules:
        yield EffectLine(Tone.RULE_LOSS, f"✗ {len(rules):,} rules are lost:")
        rules.sort(key=lambda shift: -shift.before.rank)
        # Those that loaded at start matter most. Of the others, a few show what kind of text it is.
        count = min(most, max(MOST_NAMED, sum(shift.before is Reach.START for shift in rules)))
        yield from (EffectLine(Tone.LOSS, f"  {_quote(shift)}") for shift in rules[:count])
        if len(rules) > count:
            yield EffectLine(Tone.LOSS, f"  and {len(rules) - count:,} more")

    others = _without_headings([shift for shift in gone if not shift.is_rule and shift.before is Reach.START])
    if others and others[0].passage.kind is Kind.SECTION:
        yield EffectLine(
            Tone.PLAIN, f"{counted(len(others), 'heading goes', 'headings go')}: {_quote(others[0])}"
        )
    elif others:
        blocks = "other block" if rules else "block"
        text = f"✗ {counted(len(others), blocks + ' is', blocks + 's are')} lost: {_quote(others[0])}"
        yield EffectLine(Tone.LOSS, text if len(others) == 1 else text + ", …")
    unreached = [shift for shift in gone if shift.before is not Reach.START]
    if len(unreached) > sum(shift.is_rule for shift in unreached):
        files = list(dict.fromkeys(_file_name(shift.path) for shift in unreached))
        what = f"{counted(len(unreached), 'block')} of {counted(len(files), 'file')}"
        yield EffectLine(Tone.LOSS, f"✗ {what} can no longer be reached: {join_names(files, most)}")
    if reworded:
        rule_count = sum(shift.is_rule for shift in reworded)
        text = f"~ {counted(len(reworded), 'block is', 'blocks are')} reworded"
        if rule_count == len(reworded):
            text = f"~ {counted(rule_count, 'rule is', 'rules are')} reworded"
        elif rule_count:
            text += f", with {counted(rule_count, 'rule')}"
        yield EffectLine(Tone.LOSS, text)
    if pointers:
        what = counted(len(pointers), "pointer goes, as its file is", "pointers go, as their files are")
        text = f"{what} gone: {_quote(pointers[0])}"
        yield EffectLine(Tone.PLAIN, text if len(pointers) == 1 else text + ", …")
    yield from _describe_unlisted(unlisted)


def _list_of(shift: Shift) -> str:
    """Name the list that a line leaves, if the line is only a pointer. Its target has its own Shift."""
    if shift.list_of:
        return f"the list of {shift.list_of}"
    is_in_index = shift.memory is not None and shift.memory.layer is Layer.INDEX
    return "the index" if is_in_index and not shift.is_rule and entry_spans(shift.passage.text) else ""


def _describe_unlisted(shifts: Sequence[Shift]) -> Iterator[EffectLine]:
    for name in dict.fromkeys(map(_list_of, shifts)):
        lines = _without_headings([shift for shift in shifts if _list_of(shift) == name])
        text = f"{counted(len(lines), 'line leaves', 'lines leave')} {name}: {_quote(lines[0])}"
        yield EffectLine(Tone.PLAIN, text if len(lines) == 1 else text + ", …")


def split_reworded(effect: Effect) -> tuple[list[Shift], list[Shift]]:
    """Divide what is lost into the blocks that a new one resembles, and the rest."""
    if not effect.lost or not effect.gained or len(effect.lost) > _MOST_COMPARED:
        return [], list(effect.lost)
    positions = _find_reworded(
        tuple((shift.list_of, shift.sentence) for shift in effect.lost),
        tuple((shift.list_of, shift.sentence) for shift in effect.gained if shift.before is Reach.NONE),
    )
    reworded = [shift for position, shift in enumerate(effect.lost) if position in positions]
    gone = [shift for position, shift in enumerate(effect.lost) if position not in positions]
    return reworded, gone


@lru_cache(maxsize=32)  # most profiles lose and gain the same sentences
def _find_reworded(lost: tuple[tuple[str, str], ...], new: tuple[tuple[str, str], ...]) -> frozenset[int]:
    """Return the positions of the lost sentences that a new one resembles. Each pair is (list_of, text)."""
    from rapidfuzz import fuzz, process  # imported late, so that an agent's append starts faster

    # A line in a list of work items can only be reworded within that list.
    new_by_list: dict[str, list[str]] = {}
    for list_of, sentence in new:
        new_by_list.setdefault(list_of, []).append(sentence)
    positions = set()
    for position, (list_of, sentence) in enumerate(lost):
        new_sentences = new_by_list.get(list_of, [])
        match = process.extractOne(sentence, new_sentences, scorer=fuzz.ratio, score_cutoff=_REWORDED_SCORE)
        as_list = (place for place, other in enumerate(new_sentences) if _ends_in_list(sentence, other))
        place = match[2] if match else next(as_list, None)
        if place is not None:
            del new_sentences[place]
            positions.add(position)
    return frozenset(positions)


def _ends_in_list(old: str, new: str) -> bool:
    """Tell whether a sentence keeps most of its words, and now has a list in place of the last ones."""
    return new.endswith(":") and old.startswith(new[:-1]) and 2 * len(new) > len(old)


def _describe_rules(effect: Effect) -> str:
    """Say what becomes of the rules that loaded at start, if anything leaves it."""
    lowered = [shift for shift in (*effect.lost, *effect.deferred) if shift.before is Reach.START]
    rule_count = effect.count_rules_before() if lowered else 0
    if not rule_count:
        return ""
    moved = {(shift.path, id(shift.passage)) for shift in lowered if shift.is_rule}
    if not moved and rule_count == 1:
        return "its 1 rule at start still loads"
    if not moved:
        return f"all {rule_count:,} rules at start still load"
    deferred = [shift for shift in effect.deferred if shift.is_rule and shift.before is Reach.START]
    parts = [counted(rule_count - len(moved), "still loads", "still load"), *_by_new_reach(deferred)]
    return f"{counted(rule_count, 'rule')}: {', '.join(parts)}"


def _describe_deferred(effect: Effect) -> str:
    others = _without_headings(
        [shift for shift in effect.deferred if not shift.is_rule or shift.before is not Reach.START]
    )
    noun = "rule" if all(shift.is_rule for shift in others) else "block"
    return ", ".join(_by_new_reach(others, noun))


def _by_new_reach(shifts: Sequence[Shift], noun: str = "") -> Iterator[str]:
    counts = Counter((shift.after, shift.scope) for shift in shifts)
    for (reach, scope), count in counts.most_common(MOST_NAMED):
        what = counted(count, noun) if noun else f"{count:,}"
        if reach is Reach.SCOPED:
            yield f"{what} now {'loads' if count == 1 else 'load'} only {scope}"
        else:
            yield f"{what} {'is' if count == 1 else 'are'} now only linked"


def _describe_gains(effect: Effect) -> str:
    rules = [shift for shift in effect.gained if shift.after is not Reach.LINKED and shift.is_rule]
    rules = [shift for shift in rules if not has_pointer(shift.sentence)]
    reworded, _ = split_reworded(effect)
    if len(rules) <= sum(shift.is_rule for shift in reworded):
        return ""
    where = rules[0].scope or "at start"
    if len(rules) == 1:
        return f"+ 1 rule now loads {where}: {_quote(rules[0])}"
    return f"+ {len(rules):,} rules now load {where}"


def _without_headings(shifts: Sequence[Shift]) -> Sequence[Shift]:
    """Leave out the headings, unless they are all there is."""
    return [shift for shift in shifts if shift.passage.kind is not Kind.SECTION] or shifts


def without_link_targets(sentence: str) -> str:
    """Return a sentence as it is quoted: with no bold marks, and with only the labels of its links."""
    return _MARKUP.sub("", sentence)


def _quote(shift: Shift) -> str:
    words = without_link_targets(shift.sentence)
    if shift.before in (Reach.LINKED, Reach.SCOPED) and shift.after is Reach.NONE:
        return f"{quoted(words, _QUOTED_LENGTH)} ({_file_name(shift.path)})"
    return quoted(words, _QUOTED_LENGTH)


def _file_name(path: str) -> str:
    folder, _, name = path.rpartition("/")
    return f"{folder.rpartition('/')[2]}/{name}" if name == "SKILL.md" else name
