"""Cursor's rules."""

from memtui.layouts.registration import Registration

RULES_FOLDER = ".cursor/rules"
LEGACY_FILE = ".cursorrules"

REGISTRATION = Registration(
    class_name="CursorLayout", order=90, markers=(RULES_FOLDER, LEGACY_FILE), looked_for=(f"{RULES_FOLDER}/",)
)
