from memtui.actions.governance.accept import restoring
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, ids_argument, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.CHANGE, "memtui restore fixed-retries")
@ids_argument
@reason_option
@write_options
def restore_verb(names: tuple[str, ...], reason: str, flags: WriteFlags) -> None:
    """Bring back an archived memory, or its approved text.

    A memory that was changed without review gets back the text that was last approved.
    """
    curator = open_store()
    perform(curator, restoring(curator.snapshot, names, reason), flags)
