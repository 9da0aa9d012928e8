"""Read a sentence as clauses, each of which orders, forbids or states one thing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import field, replace
from enum import Enum, auto
from functools import lru_cache

from memtui.frozen import frozen
from memtui.model.memory import Memory
from memtui.queries.similarity.cjk import CjkSentence, read_cjk
from memtui.text.imperatives import is_command, is_plain_command
from memtui.text.regex import Regex
from memtui.text.rule_wording import instructs, plain_words
from memtui.text.terms import Term, TermKind, stem_of, stems_of, terms_of
from memtui.text.vocabulary import NEGATIONS, OPPOSITES, PHRASES, words

_LABEL = Regex(
    r"^\W*?(?:what|decision|rule|how to apply|important|critical|note|warning|lesson|reminder): ", re.I
)
_ASIDE = Regex(r"(?<!\S)\([^()]*\)")
_REASON = Regex(
    r",? (?:because|since|so that|as it|as they|otherwise|to avoid|for (?:best|better|consistency))\b.*"
    r"|, (?:so|which) .*"
)
_CLAUSE_END = Regex(r"; | ?— ?| (?:–|--?) |(?:,| and| but)+ (?=(?:never|always|do not|don't) )", re.I)
_DASH = Regex(r" ?—| (?:–|--?) ")
_STATES = Regex(r"\b(?:is|are|has|have|can|does|supports|needs)\b|:")
_END_OF_MAIN_CLAUSE = Regex(r"[;—–]| (?:[-(]|because |since |so |instead of |rather than )|, n(?:ot|ever) ")
# "Use tabs, not spaces, in scripts"
_REJECTED = Regex(
    r"(?:,? (?:instead of|rather than)|(?:,| and| but) not|, never) "
    r"(?P<rejected>.+?)(?P<rest>,? (?:for|in|on|when|to) .*|$)",
    re.I,
)
_PREFER_OVER = Regex(r"(\b(?:prefer|favou?r)\w* .+?) over ", re.I)
_UPPER_BOUND = Regex(
    r"\b(?:at most|up to|no (?:more|longer) than|under|below|(?:limited|capped) (?:to|at)|"
    r"(?:not|never) exceed)(?= \d)",
    re.I,
)
_LOWER_BOUND = Regex(r"\bat least\b|(?<=\d)\+| or (?:later|newer|higher|more)\b|>=|≥", re.I)
_PHRASE = Regex("|".join(PHRASES), re.I)
_PERMISSION = Regex(
    r"^(?:(?:it is|it's) (?:fine|ok|okay) to|feel free to|you (?:can|may)) | (?:is|are) (?:fine|ok|okay)$",
    re.I,
)
_SHORT_BAN = Regex(r"no(?: \S+){1,3}$")
_EXCEPTION = Regex(r"\b(?:unless|except|exceptions?|other than|apart from)\b", re.I)
_ABSOLUTE = Regex(r"\b(?:never|always|must|forbidden)\b")
# It tells what happened or what might be, asks, or leans on the sentence before it.
_NO_CLAIM = Regex(
    r"^\w{2,}[^e\W]ed\b(?!.* (?:must|should|are|is) )"
    r"|^(?:it|its|they|these|those|that|then|both|else|otherwise|same)\b|^this (?!project|repo)"
    r"|\b(?:was|were|had|did|took|ran|would|could|might|used to|previously|originally|formerly|"
    r"passed|passing|green|total|no-go|here|e\.g|for example)\b|\bfailed(?! [a-z]+s\b)"
    r"|\d (?:\w+ )?tests? pass|^keep (?:it |them )?max \d"
    r"|\?\W*$|(?:\b(?:not|no|never)|n't)(?: an?| the| in)?$|\([^)]*$"
)
_SETS_VALUE = Regex(
    r"\b(?:ports?|versions?|limits?|max|maximum|min|minimum|timeouts?|times out|defaults?|allows?|requires?|"
    r"expires?|retr(?:y|ies|ied)|ttl|threshold|pinned|targets?|uses?|listens?|runs? on|every|"
    r"(?:kept|cached|retained|valid|lives?) for|size|length|width|interval|quota|budget|"
    r"(?:stored|kept|lives?|go(?:es)?(?: out)?|hosted|deployed) (?:in|on|to|under)|"
    r"prefers|names are|happens? on|"
    r"command|manager|framework|database|runtime|runner|formatter|linter|indentation)\b"
)
_MEASUREMENT = Regex(r"\b(?:takes?|about|around|roughly|measured)\b|[~≈→]")

# To do this to one thing does not keep anyone from doing it to another.
_ADDS = Regex(
    r"(?:always )?(?:accept|add|check|expose|open port|read|return|see|support|test|try|verify|wait) "
    r"(?!.*\b(?:must|should)\b)"
)
# "Say what it does and does not do": the "not" is about one part only.
_PARTLY_NEGATED = Regex(r"\b(?:and|or|that|which|what|who|whether) (?:\w+ ){0,2}?(?:not|never|no|\w+n't)\b")

_STRICT_STARTS = ("never ", "always ", "do not ", "don't ")
_CHOOSES = words("use uses using prefer prefers with via is are be : =")
_CHOOSES_A_PLACE = words(
    "stored store kept keep live lives go goes belong belongs written hosted deployed deploy deploys "
    "run runs listens default defaults set pinned branch put place write respond reply happen open"
)
_PREPOSITIONS = words("for in on to at from under inside of as against")
_CONDITIONS = words("if when whenever while until where without only")


class Role(Enum):
    """What a term does in its clause."""

    SUBJECT = auto()
    ACTION = auto()
    """The start of a command: "[run the linter] before you push"."""
    CHOICE = auto()
    """What is picked: "use [tabs]", "the queue runs on [Redis]"."""
    SCOPE = auto()
    """Where or what for: "in [scripts]"."""
    CONDITION = auto()


@frozen(slots=True, kw_only=True)
class Clause:
    terms: tuple[tuple[Term, Role], ...]
    stems: frozenset[str]
    """The stems of all its terms but the numbers."""
    is_negated: bool
    is_rule: bool
    sets_value: bool
    """It gives something that was chosen, as a limit or a tool is, and not counted or measured."""

    @property
    def numbers(self) -> list[Term]:
        return [term for term, _ in self.terms if term.kind is TermKind.NUMBER]

    def stems_as(self, *roles: Role) -> frozenset[str]:
        return self.stems & {term.stem for term, role in self.terms if role in roles}


@frozen(slots=True, kw_only=True)
class Statement:
    text: str
    clauses: tuple[Clause, ...] = field(hash=False)
    """Empty if it claims nothing that another sentence could contradict."""
    is_absolute: bool
    """It says "never", "always" or "must"."""

    @property
    def stems(self) -> frozenset[str]:
        return frozenset(stem for clause in self.clauses for stem in clause.stems)


def first_line_of_body(memory: Memory) -> int:
    return memory.line + memory.text.count("\n") - memory.body.count("\n")


@lru_cache(maxsize=2**13)
def parse_statement(sentence: str, is_forbidden: bool = False) -> Statement:
    """Read a sentence. `is_forbidden` says that it stands in a list of things not to do."""
    text = _LABEL.sub("", sentence.replace("**", "").replace("’", "'")).rstrip(".! ")
    cjk = read_cjk(text)
    if cjk:
        # In a list of things not to do, it may hold a negation that is not recognised.
        clauses = () if is_forbidden and not cjk.is_negated else _clauses_of_cjk(cjk)
    else:
        clauses = tuple(_clauses_in(_REASON.sub("", _ASIDE.sub(_kept_aside, text))))
    if is_forbidden and not any(clause.is_negated for clause in clauses):
        clauses = tuple(replace(clause, is_negated=True, is_rule=True) for clause in clauses[:1])
    return Statement(text=sentence, clauses=clauses, is_absolute=bool(_ABSOLUTE.search(text.lower())))


def main_clause_of(sentence: str) -> str:
    """Return a sentence without its label, its reason and its remarks. This is quick, and a little rough."""
    text = _LABEL.sub("", sentence.replace("**", ""))
    return _with_phrases_joined(_END_OF_MAIN_CLAUSE.split(text, maxsplit=1)[0])


def _with_phrases_joined(text: str) -> str:
    return _PHRASE.sub(lambda match: PHRASES.get(match[0].lower(), match[0]), text)


@lru_cache(maxsize=64)  # it is asked once for each sentence of a paragraph
def has_exception(text: str) -> bool:
    return bool(_EXCEPTION.search(text))


def is_negated(text: str) -> bool:
    """Tell whether a text has an odd number of words such as "not", outside brackets and code."""
    return _count_negations(terms_of(_ASIDE.sub("", text))) % 2 == 1


def _count_negations(terms: Sequence[Term]) -> int:
    return sum(term.word in NEGATIONS and not term.is_code for term in terms)


def _kept_aside(aside: re.Match[str]) -> str:
    """Drop a remark in brackets, unless it narrows the sentence or rejects something."""
    text = aside[0][1:-1]
    if text.lower().startswith(("not ", "never ")):
        return f", {text}"
    is_short = len(text.split()) <= 2
    return text if is_short or text.startswith(("for ", "in ", "on ", "if ", "when ", "only ")) else ""


def _clauses_of_cjk(sentence: CjkSentence) -> tuple[Clause, ...]:
    terms = tuple((term, Role.CHOICE) for term in sentence.terms)
    if not terms:
        return ()
    clause = Clause(
        terms=terms,
        stems=_stems_in(terms),
        is_negated=sentence.is_negated,
        is_rule=True,
        sets_value=sentence.sets_value,
    )
    return (clause,)


def _clauses_in(text: str) -> Iterator[Clause]:
    text = _LOWER_BOUND.sub(" min ", _UPPER_BOUND.sub("max", _with_phrases_joined(text)))
    text = _PREFER_OVER.sub(r"\1, not ", text)
    rejection = _REJECTED.search(text)
    rejected = ""
    # "..., never push to main" is a clause of its own.
    if rejection and not is_plain_command(rejection["rejected"]):
        text = text[: rejection.start()] + rejection["rest"]
        rejected = rejection["rejected"]
    is_short_choice = bool(stems_of(rejected)) and len(rejected.split()) <= 3
    for position, part in enumerate(_CLAUSE_END.split(text)):
        clause = _clause_of(part)
        if position == 0 and (not clause or _is_label(clause, part, text)):
            return
        # After a dash comes a remark, unless it is a rule of its own.
        if clause and (position == 0 or clause.is_rule):
            yield clause
        if clause and position == 0 and not clause.is_negated and is_short_choice:
            yield _rejecting(clause, rejected)


def _is_label(clause: Clause, part: str, sentence: str) -> bool:
    """Tell whether the words before a dash only name a thing, as in "Long lines - wrap them"."""
    if not _DASH.match(sentence, len(part)) or clause.is_rule or clause.is_negated or clause.sets_value:
        return False
    return not _STATES.search(part)


def _rejecting(clause: Clause, rejected: str) -> Clause:
    """Turn "use tabs in scripts" into "do not use spaces in scripts"."""
    picked = Role.CHOICE if clause.stems_as(Role.CHOICE) else Role.ACTION
    terms = [(term, role) for term, role in clause.terms if role is not picked]
    terms += [(term, picked) for term in terms_of(f"use {rejected}") if term.stem]
    return replace(clause, terms=tuple(terms), stems=_stems_in(terms), is_negated=True)


def _clause_of(text: str) -> Clause | None:
    text, permissions = _PERMISSION.subn("", text)
    plain = plain_words(text)
    is_strict = plain.startswith(_STRICT_STARTS)
    if _NO_CLAIM.search(plain) and (not is_strict or " here" in plain):
        return None
    if _PARTLY_NEGATED.search(plain) and not is_strict:
        return None
    terms = list(_without_opposites(terms_of(text)))
    # In "Test files: ..." the first word is no verb, and only the label says what the rest is.
    label, colon, _ = plain.partition(": ")
    starts_with_verb = is_strict or is_command(plain)
    if colon and not is_strict:
        starts_with_verb = " " in label and is_plain_command(label)
    is_rule = starts_with_verb or bool(permissions or _SHORT_BAN.match(plain))
    is_rule = is_rule or instructs(plain, is_policy=False)
    sets_value = is_rule or bool(_SETS_VALUE.search(label))
    is_one_way_of_several = permissions or " or " in plain
    if is_one_way_of_several or _MEASUREMENT.search(plain) or (starts_with_verb and _ADDS.match(plain)):
        sets_value = False
    with_roles = tuple(_with_roles(terms, Role.ACTION if starts_with_verb else Role.SUBJECT))
    if not with_roles:
        return None
    # The "not" of "if it is not ready" belongs to the condition, which `_with_roles` keeps as a word.
    negations = _count_negations(terms)
    negations -= sum(term.stem == "not" and not term.is_code for term, _ in with_roles)
    return Clause(
        terms=with_roles,
        stems=_stems_in(with_roles),
        is_negated=negations % 2 == 1,
        is_rule=is_rule,
        sets_value=sets_value,
    )


def _without_opposites(terms: Sequence[Term]) -> Iterator[Term]:
    """Turn "skip" into "not run", so that it contradicts "run"."""
    says_how = any(term.word == "with" for term in terms)  # "skip a test with `-k`" forbids nothing
    for term in terms:
        if term.word in OPPOSITES and not term.is_code and not says_how:
            yield Term("not", "")
            yield Term(OPPOSITES[term.word], stem_of(OPPOSITES[term.word]))
        else:
            yield term


def _stems_in(terms: Sequence[tuple[Term, Role]]) -> frozenset[str]:
    return frozenset(term.stem for term, _ in terms if term.kind is not TermKind.NUMBER)


def _with_roles(terms: Sequence[Term], role: Role) -> Iterator[tuple[Term, Role]]:
    """Give each term that says something the role that the last small word before it announces."""
    may_choose_place = False
    order = ""
    for term in terms:
        word = "" if term.is_code else term.word
        if word in _CONDITIONS:
            role = Role.CONDITION
        elif word in ("before", "after"):
            role, order = Role.SCOPE, f"{word} "
        elif role is Role.CONDITION:
            if word in NEGATIONS - {"never", "avoid"}:
                term = term._replace(stem="not")
        elif word in _CHOOSES or (may_choose_place and word in _PREPOSITIONS - {"for", "of"}):
            role, may_choose_place = Role.CHOICE, False
        elif word in _PREPOSITIONS:
            role = Role.SCOPE
        may_choose_place = may_choose_place or word in _CHOOSES_A_PLACE
        if term.stem and order and term.kind is not TermKind.NUMBER:
            # "Lint before you test" is not "test before you lint".
            yield term._replace(stem=order + term.stem), role
        elif term.stem:
            yield term, role
