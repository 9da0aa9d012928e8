"""The files and folders that memtui keeps in a store."""

HOME = ".memtui"
CONFIG_PATH = f"{HOME}/config.yaml"
PROPOSALS = f"{HOME}/proposals"
USES = f"{HOME}/uses"
AUDIT = f"{HOME}/audit"
AUDIT_ATTRIBUTES = f"{AUDIT}/.gitattributes"
ARCHIVE_FOLDER = f"{HOME}/archive"
HELD = f"{HOME}/held"
REJECTED = f"{HOME}/rejected"
ON_DEMAND = f"{HOME}/on-demand"
LOCAL = f"{HOME}/local"
PRIVATE_AUDIT = f"{LOCAL}/audit"
PRIVATE_HELD = f"{LOCAL}/held"
PRIVATE_ARCHIVE_FOLDER = f"{LOCAL}/archive"
PRIVATE_NATIVE_FOLDER = f"{LOCAL}/memory"
"""It holds only the archive of native memories that git ignores."""
PRIVATE_PROPOSALS = f"{LOCAL}/proposals"
PRIVATE_USES = f"{LOCAL}/uses"
PROPOSAL_FOLDERS = (PROPOSALS + "/", PRIVATE_PROPOSALS + "/")
USE_FOLDERS = (USES + "/", PRIVATE_USES + "/")
PRIVATE_MEMORY = (
    PRIVATE_HELD,
    PRIVATE_ARCHIVE_FOLDER,
    PRIVATE_NATIVE_FOLDER,
    PRIVATE_PROPOSALS,
    PRIVATE_USES,
)
"""The parts of the local folder that are read as part of the store."""
BOOKMARKS = f"{LOCAL}/brief"
RESCUED = f"{LOCAL}/rescued"
FALLBACK_FOLDER = f"{HOME}/memory"
STATE = f"{HOME}/state"
"""The state branch's worktree. If the state is in another repository, its files are named as if here."""
STATE_FOLDER = f"{STATE}/memory"
STATE_PARTS = ("scratch", "workstreams", "inbox", "tasks")
NOTES = f"{HOME}/notes"
"""Git notes are shown as files here. None is on disk."""
CODEOWNERS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
OWN_SETTINGS = (CONFIG_PATH, *CODEOWNERS)
"""The files that say who may approve what."""


def is_kept_after_redaction(local_path: str) -> bool:
    """Tell whether a file in the local folder loses only the secret. Any other is a copy, and is deleted."""
    return local_path.startswith((*PRIVATE_MEMORY, BOOKMARKS, RESCUED))
