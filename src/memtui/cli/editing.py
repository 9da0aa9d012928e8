"""Open the person's editor for a verb, and apply what they write."""

from collections.abc import Callable

import click

from memtui.actions.engine.concurrent_edits import MERGED
from memtui.actions.engine.plan import Intent
from memtui.cli.options import WriteFlags
from memtui.cli.output import is_terminal, print_diff, warn
from memtui.cli.perform import format_diff, perform
from memtui.curator.curator import Curator
from memtui.curator.editor import DraftFile, editor_command
from memtui.errors import MemtuiError, Refused, Stale, UsageError


def perform_edit(
    curator: Curator,
    title: str,
    start_text: str,
    make_intent: Callable[[DraftFile], Intent],
    flags: WriteFlags,
) -> None:
    """Let the person edit `start_text`, then perform the intent that is made from their draft.

    A draft with changes is kept unless it was applied.
    """
    command = editor_command() if is_terminal() else []
    if not command:
        raise UsageError("give --text, or set $VISUAL or $EDITOR and run this on a terminal")
    draft = DraftFile(title, start_text, curator.snapshot)
    try:
        draft.edit(command)
        if draft.text == start_text:
            raise Refused("the text is as it was; nothing was changed")
        _perform_on_current_text(curator, make_intent(draft), flags)
    except MemtuiError as error:
        raise type(error)(_add_draft_location(str(error), draft)) from None
    except (click.Abort, KeyboardInterrupt):
        raise MemtuiError(_add_draft_location("interrupted", draft)) from None
    else:
        if flags.dry_run and draft.has_changes:
            warn(draft.location_message)
        else:
            draft.discard()
    finally:
        if not draft.has_changes:
            draft.discard()


def _perform_on_current_text(curator: Curator, intent: Intent, flags: WriteFlags) -> None:
    """Perform the intent, and start again if the text changes while the person reads the preview."""
    curator.refresh()
    while True:
        plan = curator.plan(intent)
        is_merged = any(check.name == MERGED for check in plan.checks)
        if is_merged and flags.yes and not flags.dry_run:
            # There is no preview with --yes, so nothing else would show the merged text.
            print_diff(format_diff(plan), err=True)
        try:
            perform(curator, intent, flags)
            return
        except Stale:
            if plan.blockers or curator.plan(intent).reviewed == plan.reviewed:
                raise
            warn("It changed after it was shown. Nothing was written; here it is as it is now.")


def _add_draft_location(message: str, draft: DraftFile) -> str:
    if draft.has_changes:
        return f"{message}\n{draft.location_message}"
    return message
