"""Which files a commit takes, what its message says, and the check that it holds no new secret."""

from collections.abc import Mapping
from dataclasses import dataclass

from memtui.errors import Blocked, GitFailed
from memtui.model.audit import AuditEntry
from memtui.model.paths import AUDIT, STATE, STATE_FOLDER
from memtui.model.ports import Files, Unreadable
from memtui.model.snapshot import StoreContext
from memtui.store.git.repository import Git
from memtui.store.repositories import Repositories
from memtui.text.display import counted, shorten, visible_line
from memtui.text.secrets.detection import first_secrets_by_line, secrets_in
from memtui.text.secrets.forms import Slot
from memtui.text.secrets.redaction import Redaction

_PROBLEMS_SHOWN = 10
_SecretsByPath = dict[str, list[Slot]]


@dataclass(frozen=True)
class CommitPlan:
    entries: tuple[AuditEntry, ...]
    files: Mapping[str, bool]
    """Each path, and whether git tracks it already."""
    message: str
    real_paths: tuple[str, ...] = ()
    """The files as a preview lists them."""


def plan_commit(git: Git, context: StoreContext, reason: str) -> CommitPlan:
    """The audit entries that HEAD lacks, their files, and of what agents wrote, only the state branch."""
    if not git.is_repository:
        raise GitFailed("this store is not in a git repository; every change is on disk and audited already")
    committed, uncommitted = git.committed(AUDIT), git.uncommitted()

    def paths(entry: AuditEntry) -> set[str]:
        changed = {entry.path, *(file.path for file in entry.files)} & uncommitted.keys()
        # A personal file that git neither ignores nor tracks is not for memtui to add.
        return {path for path in changed if uncommitted[path] or path not in entry.private_paths}

    entries = tuple(entry for entry in context.audit.entries if entry.path not in committed and paths(entry))
    state = {path for path in uncommitted if path.startswith(STATE_FOLDER + "/")}
    files = {path: uncommitted[path] for path in sorted(state.union(*map(paths, entries)))}
    lines = [visible_line(entry.public_summary) for entry in entries]
    subject = visible_line(reason) or shorten(f"memtui: {_summary(lines)}", 72)
    details = "".join(f"\n- {line} ({entry.id})" for line, entry in zip(lines, entries, strict=True))
    shown = tuple(map(context.machine.real_path, files))
    return CommitPlan(entries, files, f"{subject}\n{details}", shown)


def _summary(lines: list[str]) -> str:
    if len(lines) == 1:
        return lines[0]
    return counted(len(lines), "change") if lines else "state"


def refuse_secrets(plan: CommitPlan, git: Repositories, disk: Files) -> None:
    """Raise `Blocked` if the commit would give git a secret that it does not have there yet."""
    texts = {path: _read(disk, path) for path in plan.files}
    secrets = {path: list(secrets_in(text)) for path, text in texts.items()}
    state = {path: found for path, found in secrets.items() if path.startswith(STATE + "/")}
    own = {path: found for path, found in secrets.items() if path not in state}
    new = _new_secrets(own, git, git) | _new_secrets(state, git.state, git)
    problems = [
        f"{path}:{line} holds {secret.kind}; {_fix(path)}, then commit again"
        for path, found in new.items()
        for line, secret in first_secrets_by_line(texts[path], found).items()
    ]
    if len(problems) > _PROBLEMS_SHOWN:
        problems[_PROBLEMS_SHOWN:] = [f"and {len(problems) - _PROBLEMS_SHOWN:,} more"]
    values = frozenset(secret.value for found in secrets.values() for secret in found)
    if plan.files and (any(secrets_in(plan.message)) or Redaction(values).is_in(plan.message)):
        problems.append("the commit message would hold a secret; leave it out of the reason")
    if problems:
        raise Blocked("nothing was committed:\n" + "\n".join(problems))


def _fix(path: str) -> str:
    command = f"run `memtui redact {path}`"
    # An audit entry that is edited by hand no longer verifies.
    return command if path.startswith(AUDIT + "/") else f"{command} or edit it out"


def _read(disk: Files, path: str) -> str:
    try:
        text = disk.read(path)
    except Unreadable as error:
        raise Blocked(f"nothing was committed, as a file cannot be checked for secrets: {error}") from None
    return text.content if text else ""


def _new_secrets(secrets: _SecretsByPath, branch: Git | None, git: Repositories) -> _SecretsByPath:
    """Leave out what the branch's HEAD has in the same file, and what only moves between these files."""
    head = branch.resolve("HEAD") if branch and any(secrets.values()) else None
    if not head:
        return secrets
    committed: dict[str, set[str]] = {}
    moved: set[str] = set()
    for path, found in secrets.items():
        before = git.text_at(head, path)
        committed[path] = {secret.value for secret in secrets_in(before.content if before else "")}
        moved |= committed[path] - {secret.value for secret in found}
    return {
        path: [secret for secret in found if secret.value not in committed[path] | moved]
        for path, found in secrets.items()
    }
