"""Squad's `.squad/` and legacy `.ai-team/` folders, read and written in place."""

from memtui.layouts.registration import Registration

ROOTS = (".squad", ".ai-team")

REGISTRATION = Registration(
    class_name="SquadLayout", order=30, markers=ROOTS, looked_for=(".squad/", ".ai-team/")
)
