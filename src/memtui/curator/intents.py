"""Everything that a front can ask to be done. A new action is registered here."""

from memtui.actions.accept import Accept as Accept, PutBack as PutBack
from memtui.actions.add import Add as Add, AddNote as AddNote
from memtui.actions.approve import Approve as Approve
from memtui.actions.archive import Archive as Archive, Restore as Restore
from memtui.actions.bookmark import MarkRead as MarkRead
from memtui.actions.concurrent import MERGED as MERGED
from memtui.actions.connect import Connect as Connect
from memtui.actions.dates import Confirm as Confirm, Extend as Extend, Pin as Pin, Schedule as Schedule
from memtui.actions.edit import Rewrite as Rewrite, editable as editable
from memtui.actions.excerpt import Excerpt as Excerpt
from memtui.actions.fit import Fit as Fit
from memtui.actions.fix import Dismiss as Dismiss, Fix as Fix
from memtui.actions.hold import Hold as Hold
from memtui.actions.importing import Import as Import
from memtui.actions.incident import (
    OpenIncident as OpenIncident,
    ProposeRule as ProposeRule,
    UpdateIncident as UpdateIncident,
)
from memtui.actions.init import Init as Init
from memtui.actions.loading import RaiseLine as RaiseLine, SetLoad as SetLoad
from memtui.actions.mail import Acknowledge as Acknowledge, Send as Send
from memtui.actions.move import Ruling as Ruling
from memtui.actions.plan import Intent as Intent, Plan as Plan
from memtui.actions.promote import Move as Move
from memtui.actions.propose import Propose as Propose
from memtui.actions.redact import Redact as Redact
from memtui.actions.reject import Reject as Reject
from memtui.actions.review import MarkReviewed as MarkReviewed, Revert as Revert
from memtui.actions.setup import KeepStateApart as KeepStateApart, SetUpCi as SetUpCi
from memtui.actions.stream import AppendLog as AppendLog, SetState as SetState
from memtui.actions.supersede import Supersede as Supersede
from memtui.actions.sweep import Close as Close, Tidy as Tidy
from memtui.actions.task import AddTask as AddTask, SetTask as SetTask
from memtui.actions.undo import Redo as Redo, Undo as Undo
from memtui.actions.use import RecordUse as RecordUse
from memtui.store.tables import read_table as read_table
