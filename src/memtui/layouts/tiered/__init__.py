"""Tiered folders: daily notes, facts, projects and feedback, below a MEMORY.md."""

from memtui.layouts.registration import Registration

FOLDER = "memory"
DAILY, FACTS, PROJECTS, FEEDBACK = "daily", "facts", "projects", "feedback"
TIERS = (DAILY, FACTS, PROJECTS, FEEDBACK)

REGISTRATION = Registration(
    class_name="TieredLayout",
    order=40,
    markers=tuple(f"{FOLDER}/{tier}" for tier in TIERS),
    looked_for=(f"{FOLDER}/{DAILY}/",),
)
