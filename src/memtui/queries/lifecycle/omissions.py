"""List the rules, commands, paths, numbers and links of some memories that their rewrite lacks."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum

from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.queries.similarity.rewording import Rewording
from memtui.text.blocks.tree import Kind
from memtui.text.commands_and_paths import URL, commands_in, paths_in
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header
from memtui.text.links import links_in
from memtui.text.numbers import Number, numbers_in
from memtui.text.passages import Passage, passages_of
from memtui.text.regex import Regex
from memtui.text.rules import is_byline, rules_in
from memtui.text.secrets.detection import masked_text

_NEGATION = Regex(
    r"\b(?:no|not|never|none|nothing|nobody|cannot|avoid|without|forbidden|banned|instead|rather)\b|n['’]t\b",
    re.IGNORECASE,
)
# The number or the date before a title
_TITLE_PREFIX = Regex(r"^(?:\d{4}-\d\d-\d\d\S*|\d+(?:\.\d+)*[.):]?) ")
_LINK_TARGET = Regex(r"(?<=\])\([^()\s]*\)|\[\[[^\[\]]*\]\]")
_CODE = (Kind.FENCE, Kind.CODE)
_NOT_FOR_READERS = (Kind.COMMENT, Kind.TAG, Kind.LONE_MARKER)


class Lacking(StrEnum):
    RULE = "rule"
    REWORDED = "reworded"
    """A rule that is still there, in other words."""
    COMMAND = "command"
    PATH = "path"
    NUMBER = "number"
    LINK = "link"


@frozen
class Omission:
    kind: Lacking
    text: str


def omissions(olds: Sequence[Memory], new_texts: Sequence[str]) -> list[Omission]:
    """Compare all the old memories with all the new texts, so that what only moves is not listed."""
    # What is listed gets cut short, and part of a secret can no longer be found and masked.
    olds = [replace(old, body=masked_text(old.body)) for old in olds]
    new_texts = [masked_text(text) for text in new_texts]
    old_passages = [passage for old in olds for passage in _passages(old.body)]
    new_passages = [passage for text in new_texts for passage in _passages(text)]
    new_text = one_line(re.sub(r"\\\r?\n", " ", "\n".join(new_texts)))

    old_commands = [command for passage in old_passages for command in commands_in(passage)]
    commands = [command for command in old_commands if not _mentions(new_text, command)]
    # A path or a number in a command that is listed is not listed again.
    old_facts = [fact for passage in old_passages for fact in _facts(passage, commands)]
    # A colon may go on a command's name, but it ends a path: "main.js:draw" has "main.js".
    new_paths = new_text.replace(":", " ")
    old_paths = [path for fact in old_facts for path in paths_in(fact)]
    paths = [path for path in old_paths if not _mentions(new_text, path) and not _mentions(new_paths, path)]
    found = [
        *_lacking_rules(olds, Rewording(_sentences(old_passages), _sentences(new_passages))),
        *(Omission(Lacking.COMMAND, command) for command in commands),
        *(Omission(Lacking.PATH, path) for path in paths),
        *(Omission(Lacking.NUMBER, number) for number in _lacking_numbers(old_facts, new_passages)),
        *(Omission(Lacking.LINK, link) for link in _lacking_links(olds, new_text)),
    ]
    return list(dict.fromkeys(found))


def inventions(olds: Sequence[Memory], new_texts: Sequence[str]) -> list[Omission]:
    """List what the new texts have and the old memories lack. A rule in other words is no invention."""
    highest = max(olds, key=lambda old: old.layer.rank)
    rewrites = [replace(highest, text=text, body=text[read_header(text).body_start :]) for text in new_texts]
    found = omissions(rewrites, [old.text for old in olds])
    return [omission for omission in found if omission.kind is not Lacking.REWORDED]


def _passages(text: str) -> list[Passage]:
    return [passage for passage in passages_of(text) if passage.kind not in _NOT_FOR_READERS]


def _sentences(passages: Sequence[Passage]) -> list[str]:
    return [sentence.text for passage in passages for sentence in passage.sentences]


def _mentions(text: str, name: str) -> bool:
    """Say whether the text has the whole name: "make test-all" does not have "make test"."""
    name = name.removeprefix("./").removesuffix("/")
    return name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-]|[.:][A-Za-z])", text))


def _lacking_rules(olds: Sequence[Memory], rewording: Rewording) -> Iterator[Omission]:
    for old in olds:
        for rule in _rules_of(old):
            is_same_title = rule.endswith(old.title) and rewording.keeps(_TITLE_PREFIX.sub("", rule))
            if is_same_title or rewording.keeps(rule):
                continue
            new_wording = rewording.new_wording(rule)
            # With a "not" more or less, the same words are another rule.
            is_same_rule = new_wording and _is_negated(rule) == _is_negated(new_wording)
            yield Omission(Lacking.REWORDED if is_same_rule else Lacking.RULE, rule)


def _rules_of(memory: Memory) -> Iterator[str]:
    is_policy = memory.layer is Layer.POLICY
    for passage in _passages(memory.body):
        if _is_script(passage):
            continue
        for rule in rules_in(passage, is_policy=is_policy, is_directive=memory.is_directive):
            if any(character.isalnum() for character in rule.text):
                yield rule.text


def _is_script(passage: Passage) -> bool:
    """Say whether it is a block of commands. Its lines are listed as those, and as nothing else."""
    return passage.kind in _CODE and any(commands_in(passage))


def _is_negated(sentence: str) -> bool:
    return bool(_NEGATION.search(sentence))


def _facts(passage: Passage, listed_commands: Sequence[str]) -> Iterator[str]:
    """Yield its sentences, without links or those commands. Skip bylines and the dates of titles."""
    if _is_script(passage):
        return
    for sentence in passage.sentences:
        if is_byline(sentence.text):
            continue
        text = URL.sub(" ", _LINK_TARGET.sub(" ", sentence.text))
        if passage.kind is Kind.SECTION:
            text = _TITLE_PREFIX.sub("", text)
        for command in listed_commands:
            text = text.replace(command, " ")
        yield text


def _lacking_numbers(old_facts: Sequence[str], new_passages: Sequence[Passage]) -> Iterator[str]:
    new_sentences = _sentences(new_passages)
    new_numbers = [number for sentence in new_sentences for number in _numbers(sentence)]
    new_text = " ".join(new_sentences)
    seen = {_identity(number) for number in new_numbers}
    new_values = {number.written_value for number in new_numbers}
    for fact in old_facts:
        for path in paths_in(fact):
            fact = re.sub(rf"{re.escape(path)}(?::[\d-]+)?", " ", fact)
        for number in _numbers(fact):
            if number.written_value.isalpha() or _identity(number) in seen:
                continue
            if not number.has_unit and number.written_value in new_values:
                continue
            # "PR 12" may now be "#12", and "line 12" may be "a.py:12".
            digits = re.sub(r"^\D+", "", number.text)
            if number.amount is None and _has_digits(new_text, digits):
                continue
            seen.add(_identity(number))
            yield number.text


def _numbers(sentence: str) -> Iterator[Number]:
    return numbers_in(sentence.replace("*", ""))


def _has_digits(text: str, digits: str) -> bool:
    return bool(re.search(rf"(?<![\d.]){re.escape(digits)}(?!\.?\d)", text))


def _identity(number: Number) -> tuple[object, ...]:
    """Say when two numbers are the same: "3 tries" may become "3 attempts", but "3 s" not "3 min"."""
    if number.amount is None:
        return (number.text,)
    return (number.amount, number.measure if number.has_unit else "")


def _lacking_links(olds: Sequence[Memory], new_text: str) -> Iterator[str]:
    new_urls = {url.removesuffix("/") for url in URL.findall(new_text)}
    for old in olds:
        yield from (url for url in URL.findall(old.body) if url.removesuffix("/") not in new_urls)
        for link in links_in(old.body):
            # A text that moves to another folder has another way to the same file.
            name = posixpath.basename(link.target.rstrip("/"))
            stem = name.removesuffix(".md")
            forms = (name, f"{stem}.md", f"[[{stem}", name.replace(" ", "%20"))
            if not any(form in new_text for form in forms):
                yield link.written if link.is_wiki else link.target
