"""Cline's memory bank, all of which is read for every task, and its rules."""

from memtui.layouts.registration import Registration

BANK = "memory-bank"
RULES_PATH = ".clinerules"
"""A folder, or in older projects one file."""

REGISTRATION = Registration(
    class_name="ClineLayout", order=100, markers=(BANK, RULES_PATH), looked_for=(f"{BANK}/",)
)
