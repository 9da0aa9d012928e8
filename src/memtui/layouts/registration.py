"""The little that must be known of a layout before its code is imported."""

from memtui.frozen import frozen


@frozen(kw_only=True)
class Registration:
    """A layout's package declares one as `REGISTRATION`. The layout itself is in its `layout.py`."""

    class_name: str
    order: int
    """If two layouts claim a file, the one with the lower number has it."""
    markers: tuple[str, ...] = ()
    """Paths of which one must exist before the layout is imported and asked. Empty if it is always asked."""
    looked_for: tuple[str, ...] = ()
    """How "No memory found" names it."""
    on_request: bool = False
    """Its client reads other tools' files too, so its profile can be asked for in any store."""
    transcripts: str = ""
    """The name of the `TranscriptFormat` in its `transcripts.py`, if memtui can read its client's."""
