"""An OpenClaw workspace: bootstrap files, MEMORY.md, and daily notes."""

from memtui.layouts.registration import Registration

MEMORY = "MEMORY.md"
PERSONA_FILES = ("SOUL.md", "TOOLS.md", "IDENTITY.md", "USER.md", "HEARTBEAT.md", "BOOTSTRAP.md")

REGISTRATION = Registration(
    class_name="OpenClawLayout", order=50, markers=(*PERSONA_FILES, MEMORY), looked_for=("SOUL.md", MEMORY)
)
