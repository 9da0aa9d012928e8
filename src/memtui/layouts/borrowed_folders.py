"""Tell which folders hold text that is not the project's own, however much it looks like memory."""

import re

from memtui.text.regex import Regex

_BORROWED_NAME = Regex(
    r"(?:.*[-_.])?(?:tests?|test-?data|fixtures?|snapshots|golden|examples?|samples?|templates?|skeleton)_*"
    r"|vendor(?:ed)?|third[-_]?party|external|node_modules|site-packages"
    r"|.*\{\{.*",  # a placeholder in a project template
    re.IGNORECASE,
)


def is_borrowed(folder: str) -> bool:
    """Tell whether the folder is, or lies in, one for tests, examples, templates or other people's code."""
    return any(map(_BORROWED_NAME.fullmatch, folder.split("/")))
