"""Where a client looks for instructions and skills, as data."""

import posixpath
from collections.abc import Callable

from memtui.frozen import frozen
from memtui.layouts.imports import ImportName
from memtui.model.machine import Machine, is_outside

IN_HOME = "{home}/"
LONGEST_SKILL_NAME = 64


@frozen(kw_only=True)
class Client:
    """A path that starts with `{home}/` is in the client's own folder, and one with `~/` in the user's.

    Any other path is looked for in each folder of the chain.
    """

    destination: str
    """What `--into` calls its file of instructions."""

    home_variable: str
    """The environment variable that moves the client's own folder."""
    home_default: str
    """The folder that the variable stands for, below the user's home folder."""
    home_within: str = ""
    """The client's own folder, if it is below the one that the variable names."""

    own_files: tuple[str, ...]
    """The files of instructions whose memories have this layout's ids."""
    shared_files: tuple[str, ...] = ()
    """Other tools' files of instructions that it reads too."""
    user_file: str
    signs: tuple[str, ...]
    """Paths at the top of a project that show that it uses the client."""

    skill_folders: tuple[str, ...]
    """Of two skills with one name, the one in the earlier folder wins. A new skill goes to the first."""
    skill_depth: int = 1
    takes_list_as_description: bool = False
    """YAML reads `description: [TODO]` as a list, and most clients then skip the skill."""
    agent_folders: tuple[str, ...] = ()
    agent_line: str = "- {name}: {description}\n"
    prompt_folders: tuple[str, ...] = ()
    prompt_suffix: str = ".md"

    import_hops: int = 0
    imports_in: Callable[[str], list[ImportName]] = lambda content: []

    def home(self, machine: Machine) -> str:
        """Return the absolute path of the client's own folder."""
        folder = machine.environment.folder(self.home_variable, self.home_default)
        return posixpath.normpath(posixpath.join(folder, self.home_within))


def is_in_project(written: str) -> bool:
    """Tell whether one of a `Client`'s paths is looked for in the project."""
    return not written.startswith(IN_HOME) and not is_outside(written)
