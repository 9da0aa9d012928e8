"""Git notes, shown as scratch that belongs to a commit. One note may hold several remarks."""

from memtui.layouts.registration import Registration

REGISTRATION = Registration(class_name="NotesLayout", order=10)
