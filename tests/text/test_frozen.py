"""`@frozen` gives what `@dataclass(frozen=True)` gives."""

from dataclasses import asdict, dataclass, field, replace

import pytest

from memtui.frozen import frozen


@pytest.mark.parametrize("decorate", [frozen, frozen(slots=True), dataclass(frozen=True)])
def test_it_compares_hashes_and_prints_by_the_fields_that_ask_for_it(decorate):
    @decorate
    class Note:
        title: str
        secret: str = field(default="", repr=False)
        seen: int = field(default=0, compare=False)
        tags: list[str] = field(default_factory=list, hash=False)

    @decorate
    class Reminder(Note):
        pass

    note = Note("a", "key")
    assert {note, replace(note, seen=1)} == {note}
    assert note not in (Note("a"), Reminder("a", "key"), replace(note, tags=["x"]), ("a", "key", []))
    assert hash(note) == hash(replace(note, tags=["x"]))
    assert repr(note).endswith(".Note(title='a', seen=0, tags=[])")
    assert asdict(note) == {"title": "a", "secret": "key", "seen": 0, "tags": []}


def test_a_class_may_have_no_fields_or_be_compared_by_identity():
    @frozen
    class Empty:
        pass

    @frozen(eq=False, kw_only=True)
    class Store:
        name: str

    assert len({Empty(), Empty()}) == 1
    assert len({Store(name="a"), Store(name="a")}) == 2
    with pytest.raises(TypeError):
        Store("a")


def test_a_subclass_that_is_used_first_leaves_its_base_as_it_was():
    @frozen
    class Note:
        title: str

    @frozen(kw_only=True)
    class Reminder(Note):
        days: list[int] = field(default_factory=list)

    class Loud(Reminder):
        pass

    assert asdict(Loud("a", days=[1])) == {"title": "a", "days": [1]}
    assert asdict(Note("b")) == {"title": "b"}
    assert Reminder("c").days == []
    with pytest.raises(TypeError, match=r"Note.__init__\(\) got an unexpected keyword argument 'days'"):
        Note("d", days=[])
