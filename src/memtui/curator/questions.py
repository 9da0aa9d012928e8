"""Everything that a front can ask of a Snapshot."""

from memtui.actions.accept import (
    is_unwatched as is_unwatched,
    restoring as restoring,
    unreviewed_changes as unreviewed_changes,
)
from memtui.actions.excerpt import passage_of as passage_of
from memtui.actions.gates import (
    destinations as destinations,
    why_not_archivable as why_not_archivable,
    why_not_in_use as why_not_in_use,
    why_not_restorable as why_not_restorable,
    why_unmovable as why_unmovable,
)
from memtui.actions.incident import why_rule_not_proposable as why_rule_not_proposable
from memtui.actions.origin import origin_of as origin_of
from memtui.actions.queue import QueueItem as QueueItem
from memtui.actions.supersede import starting_text as starting_text
from memtui.actions.usual import usual_promotion as usual_promotion
from memtui.insight.brief import Brief as Brief, Line as Line, make_brief as make_brief
from memtui.insight.budget import (
    default_profile as default_profile,
    find_profile as find_profile,
    readers_of as readers_of,
)
from memtui.insight.ceilings import Usage as Usage, index_limit as index_limit, usages as usages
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
from memtui.insight.context import context_of as context_of, reader_profile as reader_profile
from memtui.insight.differences import Attribution as Attribution, Difference as Difference, Event as Event
from memtui.insight.fit import Candidate as Candidate, Fitting as Fitting, Way as Way, obstacles as obstacles
from memtui.insight.growth import Point as Point, growth_of as growth_of
from memtui.insight.health.branch import with_branch as with_branch
from memtui.insight.health.rules import (
    RULES as RULES,
    dismissals as dismissals,
    finding_id as finding_id,
    findings_of as findings_of,
)
from memtui.insight.inbox import (
    Mail as Mail,
    MailFilter as MailFilter,
    State as State,
    Thread as Thread,
    as_read_by as as_read_by,
    day_of as day_of,
    offspring as offspring,
    read_mail as read_mail,
    states_of as states_of,
    threads as threads,
    unread_by as unread_by,
)
from memtui.insight.incidents import (
    Standing as Standing,
    in_order as in_order,
    linked_messages as linked_messages,
    resembles as resembles,
    rule_of as rule_of,
)
from memtui.insight.lineage import lineage_of as lineage_of
from memtui.insight.lookup import (
    find_anything as find_anything,
    find_entry as find_entry,
    find_item as find_item,
    find_memory as find_memory,
    find_paper as find_paper,
)
from memtui.insight.news import Item as Item
from memtui.insight.outcomes import outcomes as outcomes
from memtui.insight.oversight import (
    Drift as Drift,
    comparison_of as comparison_of,
    drift_since as drift_since,
)
from memtui.insight.report import brief_markdown as brief_markdown, log_markdown as log_markdown
from memtui.insight.review import (
    Review as Review,
    last_mark as last_mark,
    review_of as review_of,
    unreviewed_count as unreviewed_count,
)
from memtui.insight.search import Filter as Filter, Searcher as Searcher, in_reading_order as in_reading_order
from memtui.insight.similarity import by_likeness as by_likeness
from memtui.insight.tasks import list_tasks as list_tasks
from memtui.insight.trail import (
    TrailFilter as TrailFilter,
    moment_of as moment_of,
    trail as trail,
    verify as verify,
)
from memtui.insight.versions import (
    Version as Version,
    chain_of as chain_of,
    find_version as find_version,
    history_of as history_of,
)
from memtui.insight.weights import (
    Weight as Weight,
    name_of_cut as name_of_cut,
    weights_in as weights_in,
    weights_of as weights_of,
)
from memtui.layouts.hosts import HOSTS as HOSTS
