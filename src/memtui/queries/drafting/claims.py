"""Read a model's claims that two passages contradict or repeat each other, and find what they quote."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from memtui.errors import DraftFailed
from memtui.frozen import frozen
from memtui.model.curation import Claim
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.weights import memories_of_file
from memtui.queries.drafting.answers import without_controls
from memtui.queries.drafting.requests import reviewed_files
from memtui.snapshot.blocks import BlockNode, block_tree, is_inside
from memtui.text.display import folded, one_line, quoted, shorten
from memtui.text.passages import words_of
from memtui.text.secrets.detection import masked_text

_SHORTEST_QUOTE = 12
"""In bytes, so that a script with short words needs fewer characters."""
_LONGEST_WHY = 300
_MOST_TRIES = 20
_LINE_MARK = re.compile(r"^[ \t>]*(?:(?:[-+*]|\d+[.)]|#+) )?", re.MULTILINE)
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class BadClaim(Exception):
    """Its message says in a few words why the claim is dropped."""


@frozen
class FoundClaim:
    kind: Claim
    goes: Memory
    stays: Memory
    why: str


def read_claims(answer: str) -> list[object]:
    """Return the list of claims in an answer, which may have a fence or other words around it."""
    for start in islice(re.finditer(r"\{|^\s*\[", answer, re.MULTILINE), _MOST_TRIES):
        with suppress(ValueError, RecursionError):
            value, _ = json.JSONDecoder().raw_decode(answer, start.end() - 1)
            claims = value.get("claims") if isinstance(value, dict) else value
            if isinstance(claims, list):
                return claims
    raise DraftFailed(f"the answer is malformed: it has no JSON list of claims, but {quoted(answer)}")


def _words(text: str) -> str:
    """Return a text as it is compared: its wrapping, markup and kind of quotation marks do not count."""
    return words_of(folded(_LINE_MARK.sub("", masked_text(text))).translate(_PLAIN_QUOTES))


class Passages:
    """The memories that a profile loads, in which quotes are looked for."""

    def __init__(self, snapshot: Snapshot, profile: Profile) -> None:
        self._memories: list[tuple[Memory, str]] = []
        self._private_files = snapshot.context.private_files
        files = reviewed_files(profile)
        self._has_private_text = bool(self._private_files(set(files)))
        for file in files.values():
            for memory in memories_of_file(snapshot, file):
                if not memory.is_archived:
                    self._memories.append((memory, _words(memory.body)))

    def find_claim(self, claim: object) -> FoundClaim:
        """Find both passages of a claim as the model wrote it, or raise BadClaim."""
        name = folded(str(claim.get("kind"))).strip(" .") if isinstance(claim, dict) else ""
        if not isinstance(claim, dict) or name not in tuple(Claim):
            raise BadClaim("not a contradiction or a repeat")
        going, staying = self._places(claim.get("drop")), self._places(claim.get("keep"))
        if len(going) == 2 and going == staying:  # the same words in two places
            staying, going = going[:1], going[1:]
        if len(going) > 1 or len(staying) > 1:
            raise BadClaim("a quote fits several places")
        if is_inside(going[0], staying[0]) or is_inside(staying[0], going[0]):
            raise BadClaim("both quotes are of one passage")
        kind = Claim(name)
        why = claim.get("why")
        if self._has_private_text and not self._private_files({going[0].path, staying[0].path}):
            why = ""  # this proposal will be shared, and the model may have quoted anything that it read
        why = one_line(masked_text(without_controls(why))) if isinstance(why, str) else ""
        return FoundClaim(kind, going[0], staying[0], shorten(why, _LONGEST_WHY) or f"A model sees a {kind}")

    def _places(self, cited: object) -> list[Memory]:
        quote = cited.get("quote") if isinstance(cited, dict) else cited
        if not isinstance(quote, str):
            raise BadClaim("a quote is missing")
        words = _words(without_controls(quote))
        if len(words.encode()) < _SHORTEST_QUOTE or (words.isascii() and " " not in words):
            raise BadClaim("a quote is too short")
        holders = [memory for memory, text in self._memories if words in text]
        if not holders:
            raise BadClaim("a quote is not in the store")
        if isinstance(cited, dict):
            holders = [memory for memory in holders if memory.path == cited.get("file")] or holders
        return [place for holder in holders for place in _places_in(holder, words)]


def _places_in(memory: Memory, words: str) -> list[Memory]:
    tree = block_tree(memory)
    blocks = list(_innermost(tree, words))
    # Without its only block, a note would be an empty title.
    is_all_of_it = len(tree) == 1 and blocks == [tree[0].block] and not memory.is_fixed_in_place
    return [memory] if is_all_of_it or not blocks else blocks


def _innermost(nodes: Sequence[BlockNode], words: str) -> Iterator[Memory]:
    for node in nodes:
        if words in _words(node.block.text):
            yield from list(_innermost(node.children, words)) or [node.block]
