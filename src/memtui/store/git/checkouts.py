"""What can be learnt of a git checkout from its files, without starting git."""

import os
from contextlib import suppress
from pathlib import Path


def checkout_of(folder: Path) -> Path | None:
    """Return the top of the git work tree that holds `folder`."""
    return next((above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), None)


def main_worktree(checkout: Path) -> Path:
    """For a linked worktree, return the checkout that it was made from."""
    with suppress(OSError, ValueError):
        own = checkout / (checkout / ".git").read_text().removeprefix("gitdir:").strip()
        return (own / (own / "commondir").read_text().strip()).resolve().parent
    return checkout


def project_of(root: Path) -> Path:
    """Return the folder that stands for a store's clone. Its linked worktrees share it."""
    return main_worktree(checkout_of(root) or root)


def may_have_notes(root: Path) -> bool:
    """Tell whether there may be git notes. Most verbs then need not start git at all."""
    if not checkout_of(root):
        return False
    own = project_of(root) / ".git"
    if not own.is_dir() or (own / "refs/notes").exists() or (own / "reftable").exists():
        return True
    with suppress(OSError):
        return b" refs/notes/" in (own / "packed-refs").read_bytes()
    return False
