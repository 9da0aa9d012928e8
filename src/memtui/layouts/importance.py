"""How much each part of a native start-up read matters."""

from enum import IntEnum, auto


class Importance(IntEnum):
    """When the text is over a limit, the lowest is dropped first."""

    OLD_LOG = auto()
    LOG = auto()
    TASKS = auto()
    MESSAGES = auto()
    RULES = auto()
    LESSON = auto()
    INDEX = auto()
    STATE = auto()
