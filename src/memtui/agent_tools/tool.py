"""Derive a tool's JSON schema, and the checks on its arguments, from the signature of its function."""

import inspect
from collections.abc import Callable, Mapping
from enum import Enum, StrEnum, auto
from functools import cached_property
from types import NoneType
from typing import TYPE_CHECKING, Literal, Self, get_args, get_origin

from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.model.snapshot import Snapshot

if TYPE_CHECKING:
    from memtui.actions.engine.plan import Intent

ToolFunction = Callable[..., "str | Intent"]
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer"}


class Access(Enum):
    """What a tool does to the store. A client decides by it whether to ask before a call."""

    READS = auto()
    ADDS = auto()
    REPLACES = auto()
    """The text that was there is lost."""


@frozen
class Caller:
    """The agent that calls a tool."""

    name: str
    read_store: Callable[[], Snapshot]
    """Returns the store as it is on disk now."""


@frozen
class ToolParameter:
    name: str
    is_required: bool
    value_type: type
    choices: tuple[str, ...] = ()

    @classmethod
    def from_signature(cls, parameter: inspect.Parameter) -> Self:
        """Read a parameter whose type is str, bool, int, a StrEnum or a Literal, perhaps with `| None`."""
        is_required = parameter.default is parameter.empty
        annotation = parameter.annotation
        if NoneType in get_args(annotation):
            annotation = get_args(annotation)[0]
        if get_origin(annotation) is Literal:
            return cls(parameter.name, is_required, str, choices=get_args(annotation))
        if issubclass(annotation, StrEnum):
            return cls(parameter.name, is_required, str, choices=tuple(annotation))
        return cls(parameter.name, is_required, annotation)

    def schema(self) -> dict[str, object]:
        schema: dict[str, object] = {"type": _JSON_TYPES[self.value_type]}
        if self.choices:
            schema["enum"] = [str(choice) for choice in self.choices]
        return schema

    def parse(self, value: object) -> object:
        """Check a value from the agent, and return it as the tool's function takes it."""
        if self.choices:
            for choice in self.choices:
                if value == choice:
                    return choice  # it may be an enum member, where the value is a plain string
            raise UsageError(f"{self.name} must be {' or '.join(self.choices)}")
        if type(value) is not self.value_type:  # not isinstance, which takes True for an int
            raise UsageError(f"{self.name} must be of type {_JSON_TYPES[self.value_type]}")
        return value


@frozen
class Tool:
    function: ToolFunction
    description: str
    access: Access = Access.REPLACES

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> dict[str, ToolParameter]:
        """What the agent may pass: the function's parameters after the first, which is the Caller."""
        _caller, *parameters = inspect.signature(self.function).parameters.values()
        return {parameter.name: ToolParameter.from_signature(parameter) for parameter in parameters}

    def definition(self) -> dict[str, object]:
        """Return what a model is told about the tool, in the form in which MCP lists it."""
        properties = {name: parameter.schema() for name, parameter in self.parameters.items()}
        schema: dict[str, object] = {"type": "object", "properties": properties}
        required = [name for name, parameter in self.parameters.items() if parameter.is_required]
        if required:
            schema["required"] = required
        return {"name": self.name, "description": self.description, "inputSchema": schema}

    def annotations(self) -> dict[str, bool]:
        """Return MCP's hints about the tool, which are for the client and not for its model."""
        return {
            "readOnlyHint": self.access is Access.READS,
            "destructiveHint": self.access is Access.REPLACES,
            "idempotentHint": self.access is not Access.ADDS,
            "openWorldHint": False,
        }

    def call(self, caller: Caller, arguments: Mapping[str, object]) -> "str | Intent":
        """Check the arguments and run the function. Unknown arguments and null values are left out."""
        values = {}
        for name, parameter in self.parameters.items():
            value = arguments.get(name)
            if value is not None:
                values[name] = parameter.parse(value)
            elif parameter.is_required:
                raise UsageError(f"{self.name} needs {name}")
        return self.function(caller, **values)
