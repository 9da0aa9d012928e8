"""Where a memory or a block moves to."""

from memtui.frozen import frozen
from memtui.model.layer import Layer


@frozen(kw_only=True)
class Destination:
    """Where text moves to. If `into` is empty, the other fields decide the place."""

    to: Layer | None = None
    into: str = ""
    paths: tuple[str, ...] = ()
    """The globs of the files for which it loads."""
    file: str = ""
    """A Markdown file. For the place `folder`, it can be the folder alone."""
    when: str = ""
    """When an agent should read it."""
    section: str = ""
    title: str = ""
    """It also names a new file or skill. By default it is the text's own title, or its section's."""

    def describe(self) -> str:
        """Return the fields that are set, such as "file docs/tax.md, when you work on invoices"."""
        values = {**vars(self), "paths": " ".join(self.paths)}
        return ", ".join(f"{name} {value}" for name, value in values.items() if value)
