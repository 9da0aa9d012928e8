"""The subfolders of a project in which memtui looks for instruction files."""

import os

_MAX_FOLDERS = 2000
_MAX_DEPTH = 4
_VENDORED_OR_BUILT = {
    "node_modules",
    "vendor",
    "venv",
    "target",
    "dist",
    "build",
    "third_party",
    "__pycache__",
}


def project_folders(root: str) -> list[str]:
    """List the project's own subfolders, shallowest first."""
    folders = [""]
    for folder in folders:  # the list grows as it is gone through
        if folder.count("/") + 1 < _MAX_DEPTH and len(folders) < _MAX_FOLDERS:
            folders += _subfolders(root, folder)
    return folders[1:]


def is_searched(path: str) -> bool:
    """Tell whether a file lies where `project_folders` would look."""
    folders = path.split("/")[:-1]
    return len(folders) <= _MAX_DEPTH and not any(map(_is_skipped, folders))


def _is_skipped(name: str) -> bool:
    return name.startswith(".") or name in _VENDORED_OR_BUILT


def _subfolders(root: str, folder: str) -> list[str]:
    try:
        with os.scandir(os.path.join(root, folder)) as listing:
            names = sorted(entry.name for entry in listing if entry.is_dir(follow_symlinks=False))
    except OSError:
        return []
    subfolders = []
    for name in names:
        if _is_skipped(name) or name == "~":  # a path that starts with ~/ would mean the home folder
            continue
        path = f"{folder}/{name}".lstrip("/")
        is_other_repository = os.path.exists(os.path.join(root, path, ".git"))
        if not is_other_repository:
            subfolders.append(path)
    return subfolders
