"""Divide an entry into what stays at start and what goes on demand."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import groupby

from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.reach.contents import passages_of_memory, rule_sentences
from memtui.queries.reach.routes import reach_of
from memtui.text.blocks.tree import Kind
from memtui.text.excerpts import comments_of, context_of, cut_to, excerpt, is_remedy, lead_of, omission_mark
from memtui.text.outline import outline_of_file
from memtui.text.passages import Passage, Sentence
from memtui.text.read_pointers import has_pointer
from memtui.text.regex import Regex
from memtui.text.rule_wording import has_ban, plain_words
from memtui.text.rules import is_byline, is_emphatic
from memtui.text.tasks import task_named_by
from memtui.text.tokens import estimate_tokens
from memtui.text.work_status import is_negative_result, is_open

_SHORT_PASSAGE_TOKENS = 50
"""A passage up to this size is not cut into sentences."""
_LONG_EXAMPLE_TOKENS = 120
_SHORT_REFERENCE_TOKENS = 45
"""In a policy, text up to this size stays beside the rules that it explains."""
_SHORT_LIST_TOKENS = 60
_SHORT_POLICY_LIST_TOKENS = 250
_VERDICT = Regex(r"^(?://|#|--) \W*(?:do|don['’]t|never|always|avoid)\b", re.IGNORECASE | re.MULTILINE)
_UNSETTLED = Regex(r"\bstatus\W*:\W*(?:propos|draft|pending|rejected|withdrawn)", re.IGNORECASE)
_NUMBERED = Regex(r"\s*\d+[.)] ")
_LABEL = Regex(r"\*\*([^*\n]{1,80})(?::\*\*|\*\*:)")
# A lead-in that makes no sense without what follows it
_POINTS_AHEAD = Regex(r"\b(?:these|this|following|below|like|such as|instead|run|use|with)\b[^.]{0,30}:\W*$")


@frozen
class Division:
    stays: str
    goes: str
    """The passages that do not stay whole, under their headings."""
    leaving: Sequence[Passage]
    has_rules: bool
    rules_leaving: int


def divide_note(snapshot: Snapshot, memory: Memory) -> Division:
    """Keep the rules, and the titles of open work and of negative results."""
    divider = _Divider(snapshot, memory)
    divider.keep_rules()
    divider.keep_titles()
    divider.complete_lists(_SHORT_LIST_TOKENS)
    divider.keep_unsettled_status()
    return divider.result()


def divide_policy(snapshot: Snapshot, memory: Memory) -> Division:
    """Keep the rules, and the short explanations among them."""
    divider = _Divider(snapshot, memory)
    divider.keep_rules(is_step=_is_labelled_with_a_task)
    divider.complete_lists(_SHORT_POLICY_LIST_TOKENS, is_step=_is_labelled_with_a_task)
    divider.keep_short_runs()
    return divider.result()


def divide_procedure(snapshot: Snapshot, memory: Memory) -> Division:
    """Keep only what is forbidden or required. The steps are needed only by one who does the task."""
    divider = _Divider(snapshot, memory)
    divider.keep_rules(is_step=lambda _: True)
    divider.complete_lists(most_tokens=0)
    return divider.result()


def _is_labelled_with_a_task(passage: Passage) -> bool:
    """Tell whether a label such as "**Deployment:**" starts a paragraph, or stands above a list."""
    label = _LABEL.match(passage.text if passage.kind is Kind.PARAGRAPH else passage.lead_in)
    return label is not None and bool(task_named_by(label[1]))


class _Divider:
    def __init__(self, snapshot: Snapshot, memory: Memory) -> None:
        self._lines = outline_of_file(reach_of(snapshot).graph.content(memory.path)).lines
        passages = passages_of_memory(snapshot, memory)
        heading = passages[0] if passages and passages[0].kind is Kind.SECTION else None
        self._heading = heading
        self._is_title_a_rule = heading is not None and bool(rule_sentences(heading, memory))
        self._passages = passages[1:] if heading else passages
        self._rules = [rule_sentences(passage, memory) for passage in self._passages]
        self._kept: dict[int, str] = {}
        """The short form of each passage that stays, by its position. It is "" for one that stays whole."""
        self._with_all_rules: set[int] = set()
        """The passages of which every rule stays."""
        self._of_cut_lists: set[int] = set()
        """The items of each list that stays only in part. The text that goes has all of them."""
        self._is_policy = memory.layer is Layer.POLICY

    def keep_rules(self, is_step: Callable[[Passage], bool] = lambda _: False) -> None:
        """Of a step in a procedure, keep only what it forbids or stresses."""
        for number, passage in enumerate(self._passages):
            rules = self._rules[number]
            if is_step(passage):
                rules = [
                    rule for rule in rules if is_emphatic(passage.text) or has_ban(plain_words(rule.text))
                ]
            if rules:
                # In a policy, a paragraph's other sentences say what its rule is about.
                stays_whole = self._is_policy and passage.kind is not Kind.FENCE and not is_step(passage)
                self._kept[number] = "" if stays_whole else _shortest_form(passage, rules)
                if len(rules) == len(self._rules[number]):
                    self._with_all_rules.add(number)
            elif has_pointer(passage.text):
                self._kept[number] = ""
        for number in list(self._completions()):
            passage = self._passages[number]
            self._kept.setdefault(number, _shortest_form(passage, ()) if passage.kind is Kind.FENCE else "")

    def _completions(self) -> Iterator[int]:
        """Yield the passages without which a rule that stays would say too little."""
        kept = [self._passages[number] for number, text in self._kept.items() if not text]
        lead_ins = {passage.text for passage in kept if _POINTS_AHEAD.search(passage.text)}
        yield from (number for number, passage in enumerate(self._passages) if passage.lead_in in lead_ins)
        for number in self._kept:
            if number and is_remedy(self._passages[number].text):
                yield number - 1
        if self._is_title_a_rule and not self._kept:
            for number, passage in enumerate(self._passages):
                if not all(is_byline(sentence.text) for sentence in passage.sentences):
                    yield number
                    return

    def complete_lists(self, most_tokens: int, is_step: Callable[[Passage], bool] = lambda _: False) -> None:
        """Keep all of a list if a part of it stays, unless the rest has more tokens than this.

        Then a mark shows that the list is not complete.
        """
        staying = {*self._kept, *self._above_kept()}
        for numbers in _lists_in(self._passages):
            rest = [number for number in numbers if number not in staying]
            if not rest or len(rest) == len(numbers):
                continue
            tokens = sum(estimate_tokens(self._passages[number].text) for number in rest)
            if tokens <= most_tokens and not is_step(self._passages[rest[0]]):
                self._kept |= dict.fromkeys(rest, "")
            else:
                self._kept[rest[0]] = omission_mark(self._passages[rest[0]])
                self._of_cut_lists.update(numbers)

    def keep_titles(self) -> None:
        for number, passage in enumerate(self._passages):
            if passage.kind is Kind.ITEM and passage.sentences and number not in self._kept:
                lead = lead_of(passage)
                is_titled = "**" in passage.sentences[0].text
                if is_negative_result(lead) or (is_titled and is_open(lead)):
                    self._kept[number] = cut_to(passage, ())

    def keep_unsettled_status(self) -> None:
        """Keep "Status: Proposed" beside the rules that stay. Without it they would read as agreed."""
        if not self._kept:
            return
        for number, passage in enumerate(self._passages):
            if _UNSETTLED.search(passage.text) and estimate_tokens(passage.text) <= _SHORT_PASSAGE_TOKENS:
                self._kept[number] = ""

    def keep_short_runs(self) -> None:
        """Keep each short stretch of text between the passages that stay."""
        if not self._kept:
            return
        staying = {*self._kept, *self._above_kept()}
        for stays, run in groupby(range(len(self._passages)), lambda number: number in staying):
            numbers = list(run)
            tokens = sum(estimate_tokens(self._passages[number].text) for number in numbers)
            if not stays and tokens <= _SHORT_REFERENCE_TOKENS:
                self._kept |= dict.fromkeys(numbers, "")

    def _above_kept(self) -> set[int]:
        """Return the headings and lead-ins of the passages that stay."""
        return {above for number in self._kept for above in context_of(self._passages, number)}

    def result(self) -> Division:
        passages = self._passages
        leaving = [number for number in range(len(passages)) if self._kept.get(number) != ""]
        # A heading or a lead-in goes only with something that stands below it.
        above = self._above_kept()
        leaving = [number for number in leaving if number not in above or number in self._kept]
        goes = excerpt(self._lines, passages, dict.fromkeys({*leaving, *self._of_cut_lists}, ""))
        return Division(
            stays=excerpt(self._lines, passages, self._kept),
            goes=f"{self._heading.text}\n\n{goes}\n" if self._heading else f"{goes}\n",
            leaving=[passages[number] for number in leaving],
            has_rules=self._is_title_a_rule or any(self._rules),
            rules_leaving=sum(bool(self._rules[number]) for number in set(leaving) - self._with_all_rules),
        )


def _lists_in(passages: Sequence[Passage]) -> Iterable[list[int]]:
    """Return the positions in each list that reads as complete: a table, or numbered, or after a colon."""
    lists: dict[object, list[int]] = {}
    for number, passage in enumerate(passages):
        is_announced = passage.lead_in.rstrip("*_ ").endswith(":")
        if passage.kind is Kind.ROW or (
            passage.kind is Kind.ITEM and (is_announced or _NUMBERED.match(passage.text))
        ):
            lists.setdefault((passage.headings, passage.lead_in), []).append(number)
    return lists.values()


def _shortest_form(passage: Passage, rules: Collection[Sentence]) -> str:
    """Return a long story cut down to its rules, or "" if the passage should stay whole."""
    tokens = estimate_tokens(passage.text)
    is_prose = passage.kind in (Kind.PARAGRAPH, Kind.ITEM)
    if passage.kind is Kind.FENCE and tokens > _LONG_EXAMPLE_TOKENS and _is_annotated(passage, rules):
        return comments_of(passage, rules)
    if not is_prose or tokens <= _SHORT_PASSAGE_TOKENS:
        return ""
    # The words around an emphatic rule are usually its conditions, so all of its line stays.
    emphatic_lines = [" ".join(line.split()) for line in passage.text.split("\n") if is_emphatic(line)]
    beside = [sentence for sentence in passage.sentences if _overlaps(sentence.text, emphatic_lines)]
    text = cut_to(passage, {*rules, *beside})
    is_worth_it = estimate_tokens(text) <= 0.8 * tokens
    is_intact = all(line.lstrip("->* ") in " ".join(text.split()) for line in emphatic_lines)
    return text if is_worth_it and is_intact else ""


def _is_annotated(code: Passage, rules: Collection[Sentence]) -> bool:
    """Tell whether code is a series of examples, each under a comment that says what to do or not to do."""
    is_closed = code.text.rstrip().endswith(("```", "~~~"))
    return is_closed and len(rules) < len(code.sentences) and len(_VERDICT.findall(code.text)) > 1


def _overlaps(sentence: str, lines: Sequence[str]) -> bool:
    """Tell whether a sentence is, starts or ends on one of these lines."""
    words = sentence.split()
    for line in lines:
        line = line.lstrip("->* ")
        if sentence.lstrip("* ") in line or line in sentence:
            return True
        for count in range(1, len(words)):
            first_words, last_words = " ".join(words[:count]), " ".join(words[-count:])
            if line.endswith(f" {first_words}") or line.startswith(f"{last_words} "):
                return True
    return False
