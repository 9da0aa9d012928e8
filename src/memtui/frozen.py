"""Declare a frozen dataclass that is quick to define.

`@dataclass(frozen=True)` compiles six methods for each class whenever its module is imported, which would be
half of a verb's time. `@frozen` compiles only `__init__`, and only for a class that is used.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, fields, make_dataclass
from operator import attrgetter
from reprlib import recursive_repr
from typing import Any, TypeVar, dataclass_transform, overload

_Instance = TypeVar("_Instance")


@overload
def frozen(cls: type[_Instance], /) -> type[_Instance]: ...
@overload
def frozen(
    *, eq: bool = True, kw_only: bool = False, slots: bool = False
) -> Callable[[type[_Instance]], type[_Instance]]: ...


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: Any = None, /, *, eq: bool = True, kw_only: bool = False, slots: bool = False) -> Any:
    """Make a dataclass that is compared, hashed and printed as a frozen one is.

    It is mypy that refuses an assignment to a field. Nothing checks that at run time.
    """

    def decorate(cls: Any) -> Any:
        cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` takes long to make one up
        cls = dataclass(cls, init=False, eq=False, repr=False, kw_only=kw_only, slots=slots)
        _compile_init_on_first_use(cls)
        cls.__repr__ = _format_fields
        if eq:
            _compare_by_fields(cls)
        return cls

    return decorate if cls is None else decorate(cls)


def _compile_init_on_first_use(cls: Any) -> None:
    def first_init(self: object, /, *arguments: object, **keywords: object) -> None:
        # `dataclass` cannot be applied to a class twice, so the method comes from one with the same fields.
        same_fields = [(each.name, each.type, copy(each)) for each in fields(cls)]
        twin: Any = make_dataclass(
            cls.__name__, same_fields, namespace={"__doc__": cls.__doc__}, eq=False, repr=False
        )
        cls.__init__ = twin.__init__
        cls.__init__(self, *arguments, **keywords)

    cls.__init__ = first_init


def _compare_by_fields(cls: Any) -> None:
    compared = [each for each in fields(cls) if each.compare]
    compared_values = _getter([each.name for each in compared])
    hashed_values = _getter([each.name for each in compared if each.hash is not False])

    def equals(self: object, other: object) -> Any:
        if type(other) is not type(self):
            return NotImplemented
        return compared_values(self) == compared_values(other)

    def hash_of(self: object) -> int:
        return hash(hashed_values(self))

    cls.__eq__ = equals
    cls.__hash__ = hash_of


def _getter(names: list[str]) -> Callable[[object], object]:
    return attrgetter(*names) if names else type


@recursive_repr()
def _format_fields(self: Any) -> str:
    shown = [f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr]
    return f"{type(self).__qualname__}({', '.join(shown)})"
