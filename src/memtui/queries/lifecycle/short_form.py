"""Suggest the short form of a long text: a title, a rule and a why, in the text's own sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import indent

from memtui.frozen import frozen
from memtui.model.memory import Memory
from memtui.queries.lifecycle.bodies import text_below_title
from memtui.queries.reach.contents import rule_sentences
from memtui.text.blocks.tree import Kind
from memtui.text.content import with_lf
from memtui.text.display import one_line
from memtui.text.labelled_sentences import LabelledSentence, Part, labelled_sentences
from memtui.text.outline import Outline
from memtui.text.passages import words_of
from memtui.text.regex import Regex
from memtui.text.tokens import estimate_tokens

Sentences = Sequence[LabelledSentence]

# Where each field is looked for, the best place first
_RULE_PARTS = (
    Part.DECISION,
    Part.RULE,
    Part.VERDICT,
    Part.RECOMMENDATION,
    Part.CONCLUSION,
    Part.TLDR,
    Part.WHAT,
)
_LESSER_RULE_PARTS = (Part.FIX, Part.SUMMARY)
_WHY_PARTS = (Part.WHY, Part.CAUSE, Part.CONTEXT)
_LESSER_WHY_PARTS = (Part.SUMMARY, Part.EVIDENCE)

_RULE_TOKENS = 120
_WHY_TOKENS = 70
_LONGEST_SENTENCE_TOKENS = 220
_FEWEST_WORDS = 6
"""A sentence with fewer is a name, which says little without the next one."""
_FEWEST_WORDS_BEFORE_COLON = 10
_NEAR = 3

# A lead-in that is no sentence without what follows it
_POINTS_AHEAD = Regex(
    r"\b(?:following|follows|below|these|here|two|three|four|five)\b"
    r"|\b(?:is|are|was|were|be|to|by|with|as|like|from|of|in|on|for|that|and|or|if|when|because|e\.g\.)\W*$",
    re.IGNORECASE,
)
_POINTS_BACK = Regex(
    r"^(?:It|They|This|That|These|Those|So|Instead|Otherwise)\b|^(?:\S+ ){1,3}(?:it|them|there)\b"
)
_GIVES_REASON = Regex(r"\b(?:because|otherwise|so that|due to)\b", re.IGNORECASE)
_WHY_LINE = Regex(r"(?:^|(?<=[.!?] ))[*_]*Why[*_]*:[*_]*\s*", re.MULTILINE)
_SENTENCE_END = Regex(r"[.!?。！？…][*_`\"'”’)）]*$")


@frozen
class ShortForm:
    title: str = ""
    rule: str = ""
    why: str = ""

    @property
    def body(self) -> str:
        paragraphs = [with_lf(self.rule).strip()]
        if self.why.strip():
            paragraphs.append(f"**Why:** {one_line(self.why)}")
        return "\n\n".join(filter(None, paragraphs))

    @property
    def text(self) -> str:
        return f"# {one_line(self.title)}\n\n{self.body}\n"


def read_short_form(text: str) -> ShortForm:
    """Read what a person typed: a `# Title` if any, the rule, and then `Why: …` if any."""
    outline = Outline(with_lf(text))
    heading = outline.title_heading()
    rule, *why = _WHY_LINE.split(text_below_title(outline), maxsplit=1)
    return ShortForm(heading.title if heading else "", rule.strip(), "".join(why).strip())


def suggest_short_form(originals: Sequence[Memory]) -> ShortForm:
    """Suggest one short form. For several originals, its rule is a list with an item for each."""
    if len(originals) == 1:
        return _suggest(originals[0], _RULE_TOKENS, _WHY_TOKENS)
    forms = [_suggest(original, _RULE_TOKENS // 2, _WHY_TOKENS // 2) for original in originals]
    items = dict.fromkeys(_as_item(form) for form in forms)
    whys = list(dict.fromkeys(form.why for form in forms if form.why))
    if not any(original.loads_at_start for original in originals):  # or a why may hold a rule that must stay
        del whys[2:]
    return ShortForm(forms[0].title, "\n".join(items), " ".join(whys))


def _as_item(form: ShortForm) -> str:
    if words_of(form.title) in words_of(form.rule) and "\n" not in form.rule:
        return f"- {form.rule.removeprefix('- ')}"
    return f"- **{form.title}**\n{indent(form.rule, '  ')}".rstrip()


def _suggest(original: Memory, rule_tokens: int, why_tokens: int) -> ShortForm:
    everything = labelled_sentences(original.body)
    rules = [found for found in everything if found.sentence in rule_sentences(found.passage, original)]
    prose = [found for found in everything if _is_usable(found)]
    title_words = words_of(original.title)
    content = [found for found in prose if words_of(found.text) != title_words]

    rule = _choose_rule(content, rules, rule_tokens)
    why = _choose_why([found for found in content if found not in rule], rule, why_tokens)
    if not rule:  # all that it says is its title and a why
        later_rules = [found for found in content if found in rules and found not in why]
        rule = _opening(_with_subjects(later_rules, content), rule_tokens)
        why = [found for found in why if found not in rule]
        rule = rule or [found for found in prose if found not in content][:1]
    if not rule:
        rule, why = why, []
    if not original.loads_at_start:
        return ShortForm(original.title, _with_description(original, rule), _format_line(why))
    rule, why = _with_every_rule(rule, why, rules, everything)
    return ShortForm(original.title, _format(rule, verbatim=rules), _format_line(why))


def _with_every_rule(
    rule: Sentences, why: Sentences, rules: Sentences, everything: Sentences
) -> tuple[list[LabelledSentence], list[LabelledSentence]]:
    """Add the rest of the rules to the two fields, word for word. Agents follow them today."""
    why = _in_order([*why, *(found for found in rules if found.part is Part.WHY and _is_usable(found))])
    first = why[0] if why else None
    if first and first in rules and not first.sentence.key.startswith("why"):
        rule, why = [*rule, *why], []  # below the label "Why" it would no longer be word for word
    kept = [found for found in rules if found not in why and found.text]
    rule = _in_order([*rule, *kept, *_lead_ins(kept, everything)])
    return [found for found in rule if found not in why], why


def _with_description(original: Memory, rule: Sentences) -> str:
    """Start with the header's description, if the rule is only sentences picked out of a story."""
    text = _format(rule)
    is_stated = original.is_directive or any(found.part in _RULE_PARTS for found in rule)
    description = one_line(original.description)
    if is_stated or words_of(description) in words_of(f"{original.title} {text}"):
        return text
    return f"{_with_full_stop(description)}\n\n{text}".strip()


def _is_usable(found: LabelledSentence) -> bool:
    if not found.is_prose or found.part in (Part.BYLINE, Part.SET_ASIDE):
        return False
    has_words = any(character.isalpha() for character in found.text)
    return has_words and not found.text.startswith(("![", "[![", "<", "|"))


# Choosing sentences


def _choose_rule(prose: Sentences, rules: Sentences, tokens: int) -> list[LabelledSentence]:
    not_why = [found for found in prose if found.part not in _WHY_PARTS]
    sources = [
        *_parts(prose, _RULE_PARTS, is_local=False),
        *_parts(prose, _RULE_PARTS, is_local=True),
        *_parts(prose, _LESSER_RULE_PARTS, is_local=False),
        _with_subjects([found for found in not_why if found in rules], not_why),
        _first_paragraph(not_why),
    ]
    return _first_opening(sources, tokens)


def _choose_why(prose: Sentences, rule: Sentences, tokens: int) -> list[LabelledSentence]:
    # A reason that is far from the rule is a reason for something else.
    near_rule = [found for found in prose if rule and 0 < found.position - rule[-1].position <= _NEAR]
    sources = [
        *_parts(prose, _WHY_PARTS, is_local=False),
        *_parts(prose, _LESSER_WHY_PARTS, is_local=False),
        *_parts(prose, _WHY_PARTS, is_local=True),
        [found for found in near_rule if _GIVES_REASON.search(found.text)],
    ]
    return _first_opening(sources, tokens)


def _first_opening(sources: Sequence[Sentences], tokens: int) -> list[LabelledSentence]:
    openings = (_opening(candidates, tokens) for candidates in sources)
    return next(filter(None, openings), [])


def _parts(prose: Sentences, parts: Sequence[Part], is_local: bool) -> Iterator[Sentences]:
    """Yield the sentences of each part. A text may have several decisions, but of the rest one is enough."""
    for part in parts:
        groups = groupby(prose, key=lambda found: (found.part, found.is_local))
        runs = [list(group) for key, group in groups if key == (part, is_local)]
        if part in (Part.DECISION, Part.RULE):
            yield [found for run in runs for found in run]
        elif part is Part.VERDICT:  # a review often gives it twice: in a word, and then in full
            yield from sorted(runs, key=len, reverse=True)
        else:
            yield from runs


def _with_subjects(rules: Sentences, prose: Sentences) -> Sentences:
    """Add the sentence before a rule such as "It must stay off", which says what "it" is."""
    wanted = {rule.position for rule in rules}
    wanted |= {rule.position - 1 for rule in rules if _POINTS_BACK.search(rule.text)}
    return [found for found in prose if found.position in wanted]


def _first_paragraph(prose: Sentences) -> Sentences:
    """Return the first paragraph that has a whole sentence, or else all of a text that is only a list."""
    for _, group in groupby(prose, key=lambda found: found.passage.start):
        sentences = list(group)
        if _is_lead_in(sentences[-1]):
            return [found for found in prose if found.position >= sentences[0].position]
        if sentences[0].passage.kind is Kind.PARAGRAPH and _SENTENCE_END.search(sentences[0].text):
            return sentences
    return prose


def _opening(candidates: Sentences, tokens: int) -> list[LabelledSentence]:
    """Return the first sentences that fit. The first may be over the limit, since none is ever cut."""
    chosen: list[LabelledSentence] = []
    for group in _groups(candidates):
        size = sum(estimate_tokens(found.text) for found in group)
        if chosen and size > tokens:
            break
        if size <= _LONGEST_SENTENCE_TOKENS:
            chosen += group
            tokens -= size
    return chosen


def _groups(candidates: Sentences) -> Iterator[Sentences]:
    """Yield the sentences that are taken or left together. Of an item in a list, that is only its start."""
    passages = [list(group) for _, group in groupby(candidates, key=lambda found: found.passage.start)]
    lead_in: list[LabelledSentence] = []
    for index, sentences in enumerate(passages):
        following = passages[index + 1][0] if index + 1 < len(passages) else None
        last = sentences[-1]
        leads_to_item = following is not None and _introduces(last, following)
        if _is_lead_in(last) and (leads_to_item or not _stands_alone(last)):
            sentences = sentences[:-1]
        if sentences and _is_listed(sentences[0]):
            is_name = len(sentences[0].text.split()) < _FEWEST_WORDS
            yield [*lead_in, *sentences[: 2 if is_name else 1]]
            lead_in = []
        else:
            yield from ([found] for found in sentences if not found.text.endswith("?"))
        if leads_to_item:
            lead_in = [*lead_in, last]


def _is_listed(found: LabelledSentence) -> bool:
    """Tell whether it starts one point of several: an item, or a paragraph such as "**2. Be brief.** …"."""
    is_field = found.text != found.sentence.text
    return (found.passage.kind is Kind.ITEM and not is_field) or bool(re.match(r"\*\*\d+\. ", found.text))


def _is_lead_in(found: LabelledSentence) -> bool:
    return found.text.rstrip("*_ ").endswith((":", "："))


def _introduces(lead_in: LabelledSentence, item: LabelledSentence) -> bool:
    return _is_lead_in(lead_in) and item.position == lead_in.position + 1 and _is_listed(item)


def _stands_alone(lead_in: LabelledSentence) -> bool:
    """Tell whether a lead-in is a whole sentence, which the table or the code below it only backs up."""
    return len(lead_in.text.split()) >= _FEWEST_WORDS_BEFORE_COLON and not _POINTS_AHEAD.search(lead_in.text)


def _lead_ins(rules: Sentences, everything: Sentences) -> Iterator[LabelledSentence]:
    """Yield what these rules need in order to be understood: a heading, a lead-in, a table's first row."""
    headings = {heading for rule in rules for heading in rule.passage.headings}
    texts = {rule.passage.lead_in for rule in rules} - {""}
    for found in everything:
        passage = found.passage
        is_first_row = passage.kind is Kind.TABLE and passage.text.partition("\n")[0] in texts
        ends_lead_in = passage.text in texts and found.sentence is passage.sentences[-1]
        is_heading = passage.kind is Kind.SECTION and found.sentence.text in headings
        if found.text and (is_first_row or ends_lead_in or is_heading):
            yield found
    # A rule that ends in a colon is completed by what follows it.
    open_rules = {rule.passage.text for rule in rules if _is_lead_in(rule)}
    yield from (found for found in everything if found.passage.lead_in in open_rules)


def _in_order(sentences: Sentences) -> list[LabelledSentence]:
    return sorted(set(sentences), key=lambda found: found.position)


# Writing them


def _format(sentences: Sentences, verbatim: Sentences = ()) -> str:
    """Write the sentences as paragraphs and items, as they were. Those in `verbatim` keep their labels."""
    text = ""
    previous_kind = None
    for _, group in groupby(sentences, key=lambda found: found.passage.start):
        own = list(group)
        passage = own[0].passage
        words = " ".join(_wording(found, verbatim) for found in own)
        if not own[0].is_prose and passage.kind is Kind.SECTION:
            words = f"**{words.replace('**', '')}**"
        elif not own[0].is_prose:
            words = passage.text
        elif passage.kind is Kind.ITEM and len(sentences) > len(own):
            words = f"- {words}"
        last = own[-1]
        if _is_lead_in(last) and last not in verbatim and not _is_followed(last, sentences):
            words = _with_full_stop(words)
        is_next_line = passage.kind is Kind.ROW or (passage.kind is Kind.ITEM and previous_kind is Kind.ITEM)
        text += ("\n" if is_next_line else "\n\n") + words
        previous_kind = passage.kind
    return text.strip("\n")


def _wording(found: LabelledSentence, verbatim: Sentences) -> str:
    """Leave out its label, unless the sentence goes on from that: "The rule: keep it small"."""
    return found.sentence.text if found in verbatim or found.text[:1].islower() else found.text


def _is_followed(found: LabelledSentence, sentences: Sentences) -> bool:
    """Tell whether what it introduces is among the sentences."""
    return any(
        _introduces(found, other) or other.passage.lead_in == found.passage.text for other in sentences
    )


def _format_line(sentences: Sentences) -> str:
    texts = []
    for found in sentences:
        is_open = _is_lead_in(found) and _is_followed(found, sentences)
        texts.append(found.text if is_open else _with_full_stop(found.text))
    return " ".join(texts)


def _with_full_stop(text: str) -> str:
    if _SENTENCE_END.search(text):
        return text
    return re.sub(r"[:：;,]?([*_]*)$", r"\1.", text, count=1)
