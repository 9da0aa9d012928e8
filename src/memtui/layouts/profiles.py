"""Build a layout's profile, with the limits that apply to it."""

from collections.abc import Iterable
from dataclasses import replace

from memtui.layouts.protocol import Layout
from memtui.layouts.tool_definitions import tool_definitions
from memtui.model.caps import Cap
from memtui.model.layer import Layer
from memtui.model.profile import Cut, LoadedAs, LoadedFile, Profile


def build_profile(
    layout: Layout, name: str, files: Iterable[LoadedFile], cut: Iterable[Cut] = (), caps: Iterable[Cap] = ()
) -> Profile:
    """Return the profile that loads these files, followed by its tool definitions."""
    ceilings = layout.ceilings
    profile = Profile(
        name,
        files=(*files, *tool_definitions(layout.context, layout.name, name)),
        limit=ceilings.tokens or 1,
        cut=tuple(cut),
        caps=tuple(caps),
        layout=layout.name,
        ceilings=ceilings,
        start_folder=layout.context.start_folder,
        caveat=layout.caveat,
    )
    # A limit that is set for this very profile is meant as written. A general one leaves out the fixed cost.
    own_limit = layout.context.config.budgets.profiles.get(name)
    return replace(profile, limit=own_limit or profile.limit + profile.fixed_tokens)


def summary(path: str, text: str, note: str = "its description only") -> LoadedFile:
    """Return what a client says at start about a file, in place of the file."""
    return LoadedFile.of(path, Layer.INDEX, text, note=note, role=LoadedAs.SUMMARY)
