"""Everything that a front can ask of a Snapshot."""

from memtui.actions.excerpt import passage_of as passage_of
from memtui.actions.gates import (
    destinations as destinations,
    why_not_archivable as why_not_archivable,
    why_not_in_use as why_not_in_use,
    why_not_restorable as why_not_restorable,
    why_unmovable as why_unmovable,
)
from memtui.actions.queue import QueueItem as QueueItem
from memtui.actions.supersede import starting_text as starting_text
from memtui.insight.budget import (
    default_profile as default_profile,
    find_profile as find_profile,
    readers_of as readers_of,
)
from memtui.insight.chores import (
    Chore as Chore,
    Fate as Fate,
    Matter as Matter,
    closing_chores as closing_chores,
    tidy_chores as tidy_chores,
)
from memtui.insight.compare import (
    Comparison as Comparison,
    Fold as Fold,
    Row as Row,
    Words as Words,
    compare as compare,
)
from memtui.insight.context import context_text as context_text
from memtui.insight.lineage import lineage_of as lineage_of
from memtui.insight.lookup import find_entry as find_entry, find_item as find_item, find_memory as find_memory
from memtui.insight.review import (
    Difference as Difference,
    Event as Event,
    Review as Review,
    last_mark as last_mark,
    review_of as review_of,
    unreviewed_count as unreviewed_count,
    who_made as who_made,
)
from memtui.insight.search import Filter as Filter, in_reading_order as in_reading_order, search as search
from memtui.insight.similarity import by_likeness as by_likeness
from memtui.insight.trail import TrailFilter as TrailFilter, trail as trail, verify as verify
from memtui.insight.versions import (
    Version as Version,
    chain_of as chain_of,
    find_version as find_version,
    history_of as history_of,
)
