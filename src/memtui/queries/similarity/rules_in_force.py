"""Find the policy or decision that contradicts or repeats a new text. Only likely ones are parsed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from weakref import WeakKeyDictionary

from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.similarity.agreement import Difference, is_said_by, match_keys
from memtui.queries.similarity.located import LocatedStatement, clash, statements_in
from memtui.queries.similarity.statements import parse_statement
from memtui.text.regex import Regex
from memtui.text.terms import stem_of

_WORD = Regex(r"[^\W\d_]+")
_MOST_MEMORIES_READ = 20


class RulesInForce:
    def __init__(self, memories: Sequence[Memory]) -> None:
        self._memories = memories
        self._positions_by_stem = _positions_by_stem(tuple(memory.body for memory in memories))
        self._keys_by_position: dict[int, set[frozenset[str]]] = {}

    @property
    def is_empty(self) -> bool:
        return not self._memories

    def clashes(self, located: LocatedStatement) -> Iterator[tuple[LocatedStatement, Difference]]:
        """Yield each statement that contradicts this one where both apply, and how it differs."""
        positions: set[int] = set()
        keys = match_keys(located.statement)
        for key in keys:
            with_each_stem = self._positions_of(key.intersection(_plain_stems(located.statement.text)))
            rarest, *others = sorted(with_each_stem, key=len) or [range(len(self._memories))]
            with_all = set(rarest).intersection(*others)
            positions.update(sorted(with_all)[:_MOST_MEMORIES_READ])
        for position in sorted(positions):
            for other in self._statements_filed_under(keys, position):
                difference = clash(located, other)
                if difference:
                    yield other, difference

    def _statements_filed_under(
        self, keys: Sequence[frozenset[str]], position: int
    ) -> Iterator[LocatedStatement]:
        memory = self._memories[position]
        if position not in self._keys_by_position:
            statements = (located.statement for located in statements_in(memory))
            self._keys_by_position[position] = set(chain.from_iterable(map(match_keys, statements)))
        if self._keys_by_position[position].isdisjoint(keys):  # as for most memories that have its words
            return
        for located in statements_in(memory):
            if not set(keys).isdisjoint(match_keys(located.statement)):
                yield located

    def repeat_of(self, sentence: str) -> Iterator[LocatedStatement]:
        """Yield the statements that say all that this sentence says."""
        statement = parse_statement(sentence)
        if len(statement.stems) < 2:
            return
        stems = statement.stems.intersection(_plain_stems(sentence))
        shared = Counter(chain.from_iterable(self._positions_of(stems)))
        for position, count in shared.most_common(_MOST_MEMORIES_READ):
            if count >= len(stems) / 2:
                statements = statements_in(self._memories[position])
                yield from (other for other in statements if is_said_by(statement, other.statement))

    def _positions_of(self, stems: frozenset[str]) -> list[Sequence[int]]:
        return [self._positions_by_stem.get(stem, ()) for stem in sorted(stems)]


@lru_cache(maxsize=1)  # most changes leave the rules as they are
def _positions_by_stem(bodies: tuple[str, ...]) -> Mapping[str, Sequence[int]]:
    positions: dict[str, list[int]] = defaultdict(list)
    for position, body in enumerate(bodies):
        for stem in _plain_stems(body):
            positions[stem].append(position)
    return positions


@lru_cache(maxsize=2**14)
def _plain_stems(text: str) -> tuple[str, ...]:
    """Return the stems of a text's words, quickly. A limit has many wordings, so its words are left out."""
    return tuple(set(map(stem_of, set(_WORD.findall(text.lower())))) - {"", "max", "min"})


_RULES_IN_FORCE: WeakKeyDictionary[Snapshot, RulesInForce] = WeakKeyDictionary()


def rules_in_force(snapshot: Snapshot) -> RulesInForce:
    """Return the policies and decisions that are in use."""
    if snapshot not in _RULES_IN_FORCE:
        decisions = [
            memory
            for memory in snapshot.memories
            if memory.layer is Layer.DECISION
            and memory.status is Status.ACTIVE
            and memory.load is not Load.NEVER
        ]
        _RULES_IN_FORCE[snapshot] = RulesInForce([*snapshot.policies, *decisions])
    return _RULES_IN_FORCE[snapshot]
