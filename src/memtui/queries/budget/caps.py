"""The limits on how much each tool loads."""

from memtui.layouts.registry import all_caps
from memtui.model.caps import Cap
from memtui.model.snapshot import Snapshot


def caps_in_force(snapshot: Snapshot) -> list[Cap]:
    """List every tool's caps, with the amounts that the config or the tool's own settings give them."""
    applied = {cap.name: cap for profile in snapshot.profiles for cap in profile.caps}
    configured = snapshot.context.config.caps
    return [applied.get(name) or cap.in_force(configured) for name, cap in all_caps().items()]
