import click

from memtui.actions.lifecycle.edit import Rewrite, editable
from memtui.cli.editing import perform_edit
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, text_or_stdin, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.curator.editor import DraftFile
from memtui.queries.lookup import find_anything


@verb(HelpGroup.CHANGE, 'memtui edit banner-copy --text "# Order by the 20th"', is_common=True)
@click.argument("name", metavar="ID")
@click.option(
    "--text", help="The whole new text, or - for standard input. Without it, $VISUAL or $EDITOR opens."
)
@click.option(
    "--expect",
    default="",
    metavar="HASH",
    help="Refuse if the text no longer has this hash, which `memtui show` prints.",
)
@reason_option
@write_options
def edit_verb(name: str, text: str | None, expect: str, reason: str, flags: WriteFlags) -> None:
    """Change the text of a memory, proposal, incident or task."""
    curator = open_store()
    if text is not None:
        perform(curator, Rewrite(name, text_or_stdin(text), expect, reason), flags)
        return

    def make_intent(draft: DraftFile) -> Rewrite:
        return Rewrite(name, draft.text, expect, reason, since=draft.since)

    original = editable(find_anything(curator.snapshot, name))
    perform_edit(curator, original.title, original.text, make_intent, flags)
