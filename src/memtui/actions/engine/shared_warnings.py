"""Say a warning once if it holds for many proposals, and not for each of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from memtui.model.change import Check, Verdict

Key = tuple[str, str]
_MANY = 3


def _key(check: Check) -> Key:
    return check.name, check.cause or check.message


def merged(checks: Iterable[Check]) -> list[Check]:
    """Return one plan's checks, with a single line for the warnings that share a cause."""
    groups: dict[object, list[Check]] = {}
    for check in checks:
        groups.setdefault(_key(check) if check.cause else check, []).append(check)
    lines = []
    for first, *others in groups.values():
        if others:
            first = replace(first, message=f"{first.message} (and {len(others):,} more like it)")
        lines.append(first)
    return lines


def split_shared(checklists: Sequence[Sequence[Check]]) -> tuple[dict[Check, int], list[list[Check]]]:
    """Return the warnings that the queue shares, each with its count, and the checklists without them.

    One is shared if every proposal has it, or if most, or at least three, have it for the same cause.
    """
    counts: Counter[Key] = Counter()
    examples: dict[Key, Check] = {}
    for checks in checklists:
        warnings = {_key(check): check for check in checks if check.verdict is Verdict.WARNING}
        counts.update(warnings.keys())
        examples = warnings | examples
    shared = {}
    for key, count in counts.items():
        is_on_many = bool(examples[key].cause) and (count >= _MANY or 2 * count > len(checklists))
        if count > 1 and (is_on_many or count == len(checklists)):
            shared[key] = count
    rest = [[check for check in checks if _key(check) not in shared] for checks in checklists]
    return {examples[key]: count for key, count in shared.items()}, rest
