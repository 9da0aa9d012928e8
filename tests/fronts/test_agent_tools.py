"""A tool's schema, and the checks on its arguments, come from its function."""

from typing import Literal

import pytest

from memtui.agent_tools.tool import Tool
from memtui.errors import UsageError
from memtui.model.inbox import Priority


def water(
    caller,
    plant: str,
    litres: int = 1,
    warm: bool = False,
    priority: Priority = Priority.NORMAL,
    can: Literal["red", "green"] | None = None,
):
    return (plant, litres, warm, priority, can)


WATER = Tool(water, "Water a plant.")


def test_the_schema_comes_from_the_signature():
    assert WATER.definition() == {
        "name": "water",
        "description": "Water a plant.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "plant": {"type": "string"},
                "litres": {"type": "integer"},
                "warm": {"type": "boolean"},
                "priority": {"type": "string", "enum": [priority.value for priority in Priority]},
                "can": {"type": "string", "enum": ["red", "green"]},
            },
            "required": ["plant"],
        },
    }


def test_the_function_gets_enum_members_and_defaults():
    values = WATER.call(None, {"plant": "fern", "priority": "high", "litres": None, "caller": "Pat"})
    assert values == ("fern", 1, False, Priority.HIGH, None)
    assert values[3] is Priority.HIGH


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"plant": None}, "water needs plant"),
        ({"plant": 3}, "plant must be of type string"),
        ({"plant": "fern", "litres": True}, "litres must be of type integer"),
        ({"plant": "fern", "can": ["red"]}, "can must be red or green"),
    ],
)
def test_a_wrong_argument_is_named(arguments, message):
    with pytest.raises(UsageError, match=message):
        WATER.call(None, arguments)
