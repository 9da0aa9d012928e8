"""The line that an index keeps for a hub."""

from types import SimpleNamespace

from memtui.queries.budget.hubs import hub_hook
from memtui.text.tokens import estimate_tokens


def entries(*texts):
    return [SimpleNamespace(text=text, title=text) for text in texts]


def test_it_counts_notes_and_names_the_commonest_subjects_first():
    hook = hub_hook(
        entries(
            "- [Gate hinges](gate-hinges.md) — done · [Never force the gate](gate-force.md)\n",
            "- [[fence-paint]] — done, see [Gate hinges](gate-hinges.md)\n",
        )
    )
    assert hook == "3 notes on Gate, force, fence, hinges, paint"


def test_it_stays_short():
    words = [f"{letter}xq{letter}ZvQjK{letter}wPzXy" for letter in "abcdefghij"]
    hook = hub_hook(entries(*(f"- [{word}]({word}.md)\n" for word in words)))
    assert hook.startswith("10 notes on ")
    assert estimate_tokens(hook) <= 25


def test_entries_without_links_or_words_are_only_counted():
    assert hub_hook(entries("- 12\n", "- 13\n")) == "2 entries"


def test_one_link_does_not_hide_the_other_entries_and_only_labels_name_subjects():
    hook = hub_hook(
        entries(
            "- **Latch**: oiled in May\n",
            "- Hinges: replaced\n",
            "- Some of the boards still creak\n",
            "- See [Paint](paint.md)\n",
        )
    )
    assert hook == "4 entries on Paint, Latch, Hinges"


def test_a_few_labels_do_not_stand_for_many_entries():
    assert hub_hook(entries("- Latch: oiled\n", "- It creaks\n", "- It sags\n")) == "3 entries"
