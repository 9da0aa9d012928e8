"""memtui's own layout, format 1."""

from memtui.layouts.registration import Registration

# It comes last, and takes what the others have no place for.
REGISTRATION = Registration(class_name="NativeLayout", order=1000, looked_for=(".memtui/",))
