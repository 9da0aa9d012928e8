"""Choose the program that drafts, from the person's own variables and settings. A store has no say."""

import os
import shlex
from pathlib import Path

from memtui.errors import DraftFailed, Refused, UsageError
from memtui.layouts.drafting_clients import DRAFTING_CLIENTS
from memtui.model.drafting import Drafter
from memtui.store.config.personal import Settings, personal_path, read_settings, write_settings
from memtui.store.programs import find_program

COMMAND_VARIABLE = "MEMTUI_DRAFT_COMMAND"
TIMEOUT_VARIABLE = "MEMTUI_DRAFT_TIMEOUT"
OFF = "off"
OWN_COMMAND = "command"
CLIENT_TITLES = {name: client.title for name, client in DRAFTING_CLIENTS.items()}
CHOICES = (*CLIENT_TITLES, OWN_COMMAND, OFF)

_DEFAULT_SECONDS = 300


class DraftsAreOff(Refused):
    """The person has chosen no program."""


def _settings() -> Settings:
    path = personal_path("config.yaml")
    # With a relative XDG_CONFIG_HOME, the file would be one of the repository's.
    return read_settings(path) if path.is_absolute() else {}


def _setting(key: str, variable: str = "") -> tuple[str, str]:
    """Return a value and where it is set. A variable comes before the settings."""
    if os.environ.get(variable, "").strip():
        return os.environ[variable].strip(), variable
    value, place = _settings().get(key, ("", ""))
    return value.strip(), place


def _is_set_by_variable() -> bool:
    return bool(os.environ.get(COMMAND_VARIABLE, "").strip())


def own_command() -> str:
    """Return the command in the person's settings, or ""."""
    return _setting("draft_command")[0]


def is_installed(client: str) -> bool:
    return bool(find_program(client))


def current_choice() -> str:
    """Return one of CHOICES."""
    if _is_set_by_variable():
        return OWN_COMMAND
    choice, place = _setting("draft_client")
    if not choice:
        return OWN_COMMAND if own_command() else OFF
    if choice.lower() not in CHOICES:
        raise UsageError(f"{place}: draft_client must be one of {', '.join(CHOICES)}")
    return choice.lower()


def choose(choice: str, command: str = "") -> None:
    """Save one of CHOICES in the person's settings. `command` replaces their own command."""
    settings = {"draft_client": choice}
    if command.strip():
        settings["draft_command"] = command.strip()
    elif choice == OWN_COMMAND and not own_command():
        raise UsageError(f"first write the command as `draft_command` in {personal_path('config.yaml')}")
    write_settings(personal_path("config.yaml"), settings)


def describe_choice() -> str:
    """Say who drafts now."""
    if _is_set_by_variable():
        return f"{COMMAND_VARIABLE} is set, so its command drafts until you unset it."
    choice = current_choice()
    if choice == OFF:
        return "Drafts are off."
    if choice in CLIENT_TITLES and not is_installed(choice):
        return f"{CLIENT_TITLES[choice]} is chosen, but {choice} is not on your PATH."
    return f"{CLIENT_TITLES.get(choice, 'Your own command')} drafts when you ask. Nothing was sent."


def chosen_drafter() -> Drafter:
    choice = current_choice()
    if choice == OFF:
        raise DraftsAreOff(
            "drafts are off, and nothing was sent. Choose a client with "
            f"`memtui draft --use {'|'.join(CLIENT_TITLES)}`, or set {COMMAND_VARIABLE}"
        )
    if choice == OWN_COMMAND:
        return _own_drafter()
    program = find_program(choice)
    if not program:
        title = CLIENT_TITLES[choice]
        raise DraftFailed(f"{choice} was not found on your PATH; install {title}, or choose another client")
    return Drafter(choice, (program,), _seconds(), is_client=True)


def _own_drafter() -> Drafter:
    command, place = _setting("draft_command", COMMAND_VARIABLE)
    try:
        words = shlex.split(command, posix=os.name != "nt")
    except ValueError as error:
        raise UsageError(f"{place}: the command cannot be read ({str(error).lower()})") from None
    if not words or "\0" in command:
        raise UsageError(f"`draft_command` in {personal_path('config.yaml')} names no command")
    name = os.path.expanduser(words[0].strip('"'))
    if os.path.dirname(name) and not os.path.isabs(name):
        raise UsageError(f"{place}: {name} could be a file of any repository; give the program's full path")
    program = find_program(name)
    if not program:
        raise DraftFailed(f"{name} was not found, or is not a program; check {place}")
    return Drafter(Path(program).name, (program, *words[1:]), _seconds())


def _seconds() -> float:
    value, place = _setting("draft_timeout", TIMEOUT_VARIABLE)
    try:
        seconds = float(value or _DEFAULT_SECONDS)
    except ValueError:
        seconds = 0
    if not seconds > 0:
        raise UsageError(f"{place}: the time-out must be a number of seconds, such as {_DEFAULT_SECONDS}")
    return seconds
