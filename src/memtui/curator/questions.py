"""Everything that a front can ask of a Snapshot."""

from memtui.actions.gates import destinations, why_unmovable
from memtui.actions.queue import QueueItem
from memtui.insight.budget import find_profile, readers_of
from memtui.insight.lookup import find_entry, find_item, find_memory
from memtui.insight.search import Filter, in_reading_order, search
from memtui.insight.trail import TrailFilter, trail, verify

__all__ = [
    "Filter",
    "QueueItem",
    "TrailFilter",
    "destinations",
    "find_entry",
    "find_item",
    "find_memory",
    "find_profile",
    "in_reading_order",
    "readers_of",
    "search",
    "trail",
    "verify",
    "why_unmovable",
]
