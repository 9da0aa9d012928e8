"""Record, in a person's own settings, the program to which memtui may send a project's memory."""

import json
from pathlib import Path

from memtui.store.config.personal import personal_path, write_personal_file
from memtui.text.content import text_sha256

_FILE = "drafts.json"


def _read_all() -> dict[str, object]:
    """Return the answers by project. A damaged file allows nothing."""
    try:
        answers = json.loads(personal_path(_FILE).read_bytes())
    except (OSError, ValueError):
        return {}
    return answers if isinstance(answers, dict) else {}


def _answer(command_line: str, has_private_text: bool) -> dict[str, object]:
    # Only a hash is kept, since an argument may be a key.
    return {"command_sha256": text_sha256(command_line), "private_text": has_private_text}


def has_agreed(project: Path, command_line: str, has_private_text: bool) -> bool:
    """A yes to private text covers shared text too, but not the other way round."""
    given = _read_all().get(project.as_posix())
    return given in (_answer(command_line, True), _answer(command_line, has_private_text))


def record_agreement(project: Path, command_line: str, has_private_text: bool) -> None:
    answers = _read_all() | {project.as_posix(): _answer(command_line, has_private_text)}
    write_personal_file(personal_path(_FILE), (json.dumps(answers, indent=2) + "\n").encode())
