"""What a layout knows about where its stores begin, and where on this machine they are."""

from collections.abc import Iterable

from memtui.frozen import frozen
from memtui.model.machine import Machine, MachineFiles


@frozen
class Locator:
    """The defaults suit a tool that keeps all its memory in the project's top folder.

    Every path here is absolute, and written with `/`.
    """

    nests: bool = False
    """The tool's files in a subfolder belong to the project around it, and are not a store of their own."""
    opens_alone: bool = False
    """They nest, but the subfolder still opens by itself until the project around it has been set up."""

    def other_root(self, machine: Machine) -> str:
        """Return the folder to open in place of `machine.root`, or "" if that one will do."""
        return ""

    def project_around(self, folder: str, home: str) -> str:
        """Return the project that a folder belongs to, if the tool's own folder names show it, or ""."""
        return ""

    def known_folders(self, machine: Machine, files: MachineFiles) -> Iterable[str]:
        """List the folders that the tool's files in the home folder mention. One may start with `~`."""
        return ()
