"""Build a layout's profile, with the limits that apply to it."""

from collections.abc import Iterable

from memtui.layouts.protocol import Layout
from memtui.layouts.tool_definitions import tool_definitions
from memtui.model.caps import Cap
from memtui.model.profile import Cut, LoadedFile, Profile


def build_profile(
    layout: Layout, name: str, files: Iterable[LoadedFile], cut: Iterable[Cut] = (), caps: Iterable[Cap] = ()
) -> Profile:
    """Return the profile that loads these files, followed by its tool definitions."""
    ceilings = layout.ceilings
    return Profile(
        name,
        files=(*files, *tool_definitions(layout.context, layout.name, name)),
        limit=layout.context.config.budgets.profiles.get(name) or ceilings.tokens or 1,
        cut=tuple(cut),
        caps=tuple(caps),
        layout=layout.name,
        ceilings=ceilings,
    )
