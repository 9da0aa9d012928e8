"""A memory's layer, how it loads, and its status."""

from enum import StrEnum


class Layer(StrEnum):
    POLICY = "policy"
    DECISION = "decision"
    WORKSTREAM = "workstream"
    SCRATCH = "scratch"
    INDEX = "index"

    @property
    def rank(self) -> int:
        """Its height, where policy is highest. The index is not a step of the ladder, and ranks lowest."""
        return _RANKS[self]


LADDER = (Layer.SCRATCH, Layer.WORKSTREAM, Layer.DECISION, Layer.POLICY)
"""The layers through which a memory is promoted, lowest first."""
_RANKS = {Layer.INDEX: -1, **{layer: rank for rank, layer in enumerate(LADDER)}}
BY_REVIEW = "review"
KINDS = ("note", "fact", "state", "log", "lesson", "rule")


class Direction(StrEnum):
    UP = "up"
    DOWN = "down"


class Load(StrEnum):
    ALWAYS = "always"
    ON_DEMAND = "on-demand"
    ARCHIVE = "archive"
    NEVER = "never"


class Status(StrEnum):
    ACTIVE = "active"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"

    @property
    def is_retired(self) -> bool:
        return self in RETIRED


RETIRED = (Status.SUPERSEDED, Status.ARCHIVED)
