"""Ask the person a question on the terminal."""

import click

from memtui.cli.output import warn
from memtui.curator.curator import Curator
from memtui.curator.environment import has_terminal
from memtui.errors import Refused
from memtui.model.change import why_asked


def confirm(curator: Curator, question: str) -> None:
    """Ask a yes-or-no question, and refuse to go on unless the answer is yes.

    A caller who may be an agent is asked whether they are a person instead.
    """
    if curator.needs_person_confirmed:
        confirm_person(curator)
    elif not has_terminal():
        raise Refused(
            "a person must agree to this, and there is no terminal to ask on; --dry-run shows the change.\n"
            "A person's own script can add --yes. An agent must not: it runs `memtui propose` instead."
        )
    elif not click.confirm(question, err=True):
        raise Refused("nothing was changed")


def confirm_person(curator: Curator) -> None:
    """Ask whether the caller is a person, if an agent client's variable is set. --yes does not skip it."""
    if not curator.needs_person_confirmed:
        return
    warn(why_asked(curator.actor.client_variable))
    if click.confirm(f"Are you {curator.actor.name}, and do you want this done?", err=True):
        curator.confirm_person()
    curator.require_confirmed()
