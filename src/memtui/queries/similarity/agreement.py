"""Tell whether one sentence says the same as another, or the opposite. When in doubt, it does neither."""

from collections.abc import Hashable, Sequence
from enum import Enum
from functools import lru_cache

from memtui.queries.similarity.statements import (
    Clause,
    Role,
    Statement,
    has_exception,
    parse_statement,
)
from memtui.text.imperatives import VERBS
from memtui.text.regex import Regex
from memtui.text.terms import Term, TermKind, stem_of
from memtui.text.vocabulary import ALTERNATIVES

_GROUP_OF = {
    stem_of(word): group for group, line in enumerate(ALTERNATIVES.splitlines()) for word in line.split()
}
ALTERNATIVE_STEMS = frozenset(_GROUP_OF)
_FEWEST_STEMS_OF_A_FACT = 3
_FEWEST_STEMS_TO_MISS_ONE = 5
_LONGEST_NAME = 3
_DIRECTLY = Regex(r"\b(?:directly|straight)\b")
_REMARK = Regex(r"[;—–]| - | \(")


class Difference(Enum):
    """How one statement contradicts another. The value stands between the two in a message."""

    NEGATION = "says the opposite of"
    NUMBER = "gives another number than"
    CHOICE = "makes another choice than"
    NAME = "may make another choice than"
    """Only a name differs, and memtui does not know whether the two exclude each other."""


def is_said_by(statement: Statement, other: Statement) -> bool:
    """Tell whether `other` has each clause of a statement, in any wording or order."""
    if not statement.clauses:
        return False
    for clause in statement.clauses:
        if not any(_is_covered(clause, by, other.is_absolute) for by in other.clauses):
            return False
    return True


def meaning_of_rule(sentence: str) -> Hashable | None:
    """Return a value that is equal for two wordings of one rule, or None if it is no plain rule."""
    clauses = parse_statement(sentence).clauses
    if not clauses or not clauses[0].is_rule or len(clauses[0].stems) < 2 or _REMARK.search(sentence):
        return None
    return frozenset((clause.stems, clause.is_negated, tuple(_values(clause.numbers))) for clause in clauses)


def _is_covered(clause: Clause, by: Clause, is_absolute: bool) -> bool:
    if clause.is_negated != by.is_negated or _values(clause.numbers) != _values(by.numbers):
        return False
    if clause.stems == by.stems:
        return True
    missing, added = _only_in(clause, by), _only_in(by, clause)
    if len(clause.stems & by.stems) < _FEWEST_STEMS_TO_MISS_ONE or (missing and added):
        return False
    if any(term.kind is not TermKind.WORD or role is Role.CONDITION for term, role in missing + added):
        return False
    # What always holds, holds in any one place too. Apart from that, one more word changes little.
    rest = [role for _, role in missing if role is not Role.SCOPE or not is_absolute]
    rest += [role for _, role in added]
    return len(rest) <= 1 and Role.SCOPE not in rest


def _only_in(clause: Clause, other: Clause) -> list[tuple[Term, Role]]:
    own_stems = clause.stems - other.stems
    return [(term, role) for term, role in clause.terms if term.stem in own_stems]


def _values(numbers: Sequence[Term]) -> list[tuple[str, str]]:
    return [(number.stem, number.unit) for number in numbers]


def contradiction(first: Statement, second: Statement) -> Difference | None:
    """Return what keeps two statements from both being true, if anything does."""
    for clause in first.clauses:
        for other in second.clauses:
            if _bans_one_way(first, clause, second) or _bans_one_way(second, other, first):
                continue
            difference = _difference(clause, other)
            if _allows_no_such_case(first, clause, other) or _allows_no_such_case(second, other, clause):
                difference = Difference.NEGATION
            if difference and not has_exception(first.text) and not has_exception(second.text):
                return difference
    return None


def _bans_one_way(statement: Statement, clause: Clause, other: Statement) -> bool:
    """Tell whether it forbids doing a thing directly, while the other may mean some other way."""
    return clause.is_negated and bool(_DIRECTLY.search(statement.text)) and not _DIRECTLY.search(other.text)


def _difference(first: Clause, second: Clause) -> Difference | None:
    """Clauses that differ in more than one way are taken to be about different things."""
    has_same_numbers = _values(first.numbers) == _values(second.numbers)
    if first.is_negated != second.is_negated:
        ban, order = (first, second) if first.is_negated else (second, first)
        is_denied = has_same_numbers and (_denies(ban, order) or _bans_choice(ban, order))
        return Difference.NEGATION if is_denied else None
    # Any number of things may be forbidden.
    if first.is_negated or not first.sets_value or not second.sets_value:
        return None
    if first.stems == second.stems:
        return Difference.NUMBER if _sets_another_number(first, second) else None
    # "Tabs" has no number, and "4 spaces" has one.
    if has_same_numbers or "tab" in first.stems ^ second.stems:
        return _other_choice(first, second)
    return None


def _allows_no_such_case(statement: Statement, ban: Clause, order: Clause) -> bool:
    """Tell whether one says "never", and the other orders that very thing for some place or time."""
    if not ban.is_negated or order.is_negated or not statement.is_absolute:
        return False
    if not ban.is_rule or not order.is_rule or len(ban.stems) < 2 or not ban.stems < order.stems:
        return False
    if _values(ban.numbers) != _values(order.numbers) or order.stems_as(Role.CHOICE, Role.CONDITION):
        return False
    return ban.stems == order.stems_as(Role.ACTION)


def _denies(ban: Clause, order: Clause) -> bool:
    if ban.stems != order.stems or _has_names_swapped(ban, order):
        return False
    return (ban.is_rule and order.is_rule) or len(ban.stems) >= _FEWEST_STEMS_OF_A_FACT


def _has_names_swapped(first: Clause, second: Clause) -> bool:
    """Tell whether they go in opposite directions, as "`a` calls `b`" and "`b` never calls `a`" do."""
    names = [[term.stem for term, _ in each.terms if term.kind is TermKind.NAME] for each in (first, second)]
    first_order, second_order = (list(dict.fromkeys(each)) for each in names)
    return first_order != second_order and set(first_order) == set(second_order)


def _bans_choice(ban: Clause, order: Clause) -> bool:
    """Tell whether one forbids a tool for every purpose, and the other picks it for some purpose."""
    if not ban.is_rule or not order.is_rule or order.stems_as(Role.CONDITION):
        return False
    is_tool = all(term.kind is TermKind.NAME or term.stem in _GROUP_OF for term, _ in ban.terms)
    return is_tool and ban.stems == ban.stems_as(Role.CHOICE) == order.stems_as(Role.CHOICE)


def _sets_another_number(first: Clause, second: Clause) -> bool:
    if not first.stems or len(first.numbers) != len(second.numbers):
        return False
    changed = [pair for pair in zip(first.numbers, second.numbers, strict=True) if not _is_same_number(*pair)]
    if len(changed) != 1:
        return False
    number, other = changed[0]
    # The width of a line is often given without its unit.
    has_same_unit = number.unit == other.unit or {number.unit, other.unit} == {"", "width"}
    return has_same_unit and number.stem != other.stem and not _names_a_case(first, number)


def _is_same_number(first: Term, second: Term) -> bool:
    """Version 3 may well be version 3.12."""
    shorter, longer = sorted((first.stem, second.stem), key=len)
    is_more_exact = not first.unit and longer.startswith(f"{shorter}.")
    return first.unit == second.unit and (shorter == longer or is_more_exact)


def _names_a_case(clause: Clause, number: Term) -> bool:
    """Tell whether a number says what the clause is about, as in "if it returns 404" or "shelf 3 is"."""
    position, role = next((i, role) for i, (term, role) in enumerate(clause.terms) if term is number)
    is_in_subject = role is Role.SUBJECT and position <= 1 and position < len(clause.terms) - 1
    is_label = role is Role.ACTION and position == 1 and len(clause.terms) == 2  # "Group 2"
    return role is Role.CONDITION or ((is_in_subject or is_label) and not number.unit)


def _other_choice(first: Clause, second: Clause) -> Difference | None:
    """Tell whether they pick different things for one purpose."""
    own, other = _only_in(first, second), _only_in(second, first)
    if not own or not other or max(len(own), len(other)) > _LONGEST_NAME:
        return None
    groups = {_GROUP_OF.get(term.stem) for term, _ in own + other}
    if len(groups) == 1 and None not in groups:
        return Difference.CHOICE if all(_is_picked(term, role) for term, role in own + other) else None
    has_purpose = bool(first.stems - first.stems_as(Role.CHOICE))
    are_names = all(term.kind is TermKind.NAME and role is Role.CHOICE for term, role in own + other)
    return Difference.NAME if has_purpose and are_names else None


def _is_picked(term: Term, role: Role) -> bool:
    """A verb is not picked: one may rebase a branch, and then merge it."""
    return role is Role.CHOICE or (role is Role.ACTION and term.word not in VERBS)


@lru_cache(maxsize=2**12)
def match_keys(statement: Statement) -> Sequence[frozenset[str]]:
    """Return the keys to file a statement under. Two that contradict each other share one."""
    keys = []
    for clause in statement.clauses:
        chosen = clause.stems_as(Role.CHOICE)
        names = {term.stem for term, _ in clause.terms if term.kind is TermKind.NAME}
        keys += [clause.stems, clause.stems - (names & chosen), clause.stems.difference(_GROUP_OF)]
        if clause.is_rule and chosen:
            keys.append(chosen)
        if clause.is_rule and len(clause.stems_as(Role.ACTION)) > 1:
            keys.append(clause.stems_as(Role.ACTION))
    return list(dict.fromkeys(keys))
