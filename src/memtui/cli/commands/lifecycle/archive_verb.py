from memtui.actions.lifecycle.archive import Archive
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, ids_argument, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.CHANGE, "memtui archive banner-copy", is_common=True)
@ids_argument
@reason_option
@write_options
def archive_verb(names: tuple[str, ...], reason: str, flags: WriteFlags) -> None:
    """Archive memories, so that agents no longer load them.

    A search still finds them, and `memtui restore` brings them back.
    """
    perform(open_store(), Archive(names, reason), flags)
