"""Word the line that an index keeps for a hub note."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from memtui.model.memory import Memory
from memtui.text.caching import cached_by_text
from memtui.text.display import counted
from memtui.text.links import Pointer, links_in, wiki_name
from memtui.text.regex import Regex
from memtui.text.tokens import estimate_tokens

_OPEN = "; open or tried: "
_MOST_TOKENS = 25
_MOST_SUBJECTS = 7
# "- **Gate hinges** are oiled" or "- Gate hinges: oiled"
_LABEL = Regex(r"[-*+\s]*?((?<=\*\*)[^*\n]{1,60}(?=\*\*)|\w[\w /-]{0,30}(?=: ))")
_WORD = Regex(r"[^\W\d_][^\W_]{2,}")
# Words that name no subject. With "never" or "must", the hook would also read as a rule.
_FILLER = frozenset(
    """
    about after again all always and any are before but can cannot did does doesn don done each every feedback
    first fix fixed fixes for from has have how into isn issue its just later more must need needs never new
    not note notes now off old once one only out over own per project reference same should still than that
    the their them then there this too two under until use used user uses via was were what when where which
    while who why will with without won you your
    """.split()  # noqa: SIM905
)


def hub_hook(entries: Sequence[Memory], open_titles: Sequence[str] = ()) -> str:
    """Count these index entries or their notes, and name the open ones, or else their subjects."""
    links = {wiki_name(link.target): link for entry in entries for link in note_links(entry.text)}
    names = [f"{link.label} {_file_stem(link)}" for link in links.values()]
    without_links = [entry for entry in entries if not note_links(entry.text)]
    # Only a label names a subject. The first words of a sentence would make a list of odd words.
    names += [label[1] for entry in without_links if (label := _LABEL.match(entry.text))]
    if without_links:
        count = counted(len(links) + len(without_links), "entry", "entries")
    else:
        count = counted(len(links), "note")
    if open_titles:
        return f"{count}{_OPEN}{'; '.join(open_titles)}"
    if 2 * len(names) < len(entries):  # the subjects of so few would mislead about the rest
        return count
    subjects = _commonest_words(names)[:_MOST_SUBJECTS]
    while subjects:
        hook = f"{count} on {', '.join(subjects)}"
        if estimate_tokens(hook) <= _MOST_TOKENS:
            return hook
        subjects.pop()
    return count


def own_hook_in(index_text: str, hub: Memory) -> tuple[str, list[str]]:
    """Return the hook of a hub's line, and the titles in it. Both are empty if a person has worded it."""
    link_end = re.escape(f"{posixpath.basename(hub.path)}) — ")
    with_titles = re.search(rf"{link_end}(\d+ \w+{re.escape(_OPEN)}([^\r\n]+))", index_text)
    if with_titles:
        return with_titles[1], with_titles[2].split("; ")
    hook = hub_hook([hub])
    return (hook if re.search(link_end + re.escape(hook), index_text) else ""), []


@cached_by_text(maxsize=1024)  # a fit asks about an index and its lines for each choice that it tries
def note_links(text: str) -> Sequence[Pointer]:
    return [link for link in links_in(text) if link.is_wiki or link.target.endswith(".md")]


def _file_stem(link: Pointer) -> str:
    return posixpath.basename(link.target).removesuffix(".md")


def _commonest_words(names: Sequence[str]) -> list[str]:
    """Rank words by how many names have them. Among equals, each name gives a word before any gives two."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    positions: dict[str, int] = {}
    for name in names:
        words: dict[str, str] = {}
        for word in _WORD.findall(name):
            if word.lower() not in _FILLER:
                words.setdefault(word.lower().removesuffix("s"), word)
        counts.update(words.keys())
        for position, (stem, word) in enumerate(words.items()):
            spellings.setdefault(stem, word)
            positions.setdefault(stem, position)
    ranked = sorted(counts, key=lambda stem: (-counts[stem], positions[stem]))
    return [spellings[stem] for stem in ranked]
