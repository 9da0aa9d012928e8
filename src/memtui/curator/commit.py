"""Plan a commit: choose its files, write its message, and check that it holds no new secret."""

from collections.abc import Mapping, Sequence

from memtui.errors import Blocked, GitFailed
from memtui.frozen import frozen
from memtui.model.audit import AuditEntry
from memtui.model.paths import AUDIT, AUDIT_ATTRIBUTES, STATE, STATE_FOLDER
from memtui.model.ports import Files, Unreadable
from memtui.model.snapshot import StoreContext
from memtui.store.git.repository import Git
from memtui.store.repositories import Repositories
from memtui.text.content import Text
from memtui.text.display import counted, shorten, visible_line
from memtui.text.secrets.detection import first_secrets_by_line, secrets_in
from memtui.text.secrets.forms import Slot
from memtui.text.secrets.redaction import Redaction

_PROBLEMS_SHOWN = 10
_SecretsByPath = dict[str, list[Slot]]


@frozen
class CommitPlan:
    entries: tuple[AuditEntry, ...]
    files: Mapping[str, bool]
    """Each path, and whether git tracks it already."""
    message: str
    real_paths: tuple[str, ...] = ()
    """The files as a preview lists them."""


def plan_commit(git: Git, context: StoreContext, reason: str) -> CommitPlan:
    """Take the audit entries that HEAD lacks, and their files. Of what agents wrote, take only the state."""
    if not git.is_repository:
        raise GitFailed("this store is not in a git repository; every change is on disk and audited already")
    committed = git.committed(AUDIT)
    uncommitted = git.uncommitted()
    paths = {path for path in uncommitted if path.startswith(STATE_FOLDER + "/")}
    entries = []
    for entry in context.audit.entries:
        if entry.path in committed or not entry.is_shared:
            continue
        entry_paths = _paths_to_commit(entry, uncommitted)
        if entry_paths:
            entries.append(entry)
            paths |= entry_paths
    if entries and AUDIT_ATTRIBUTES in uncommitted:
        paths.add(AUDIT_ATTRIBUTES)
    files = {path: uncommitted[path] for path in sorted(paths)}
    real_paths = tuple(map(context.machine.real_path, files))
    return CommitPlan(tuple(entries), files, _message(entries, reason), real_paths)


def _paths_to_commit(entry: AuditEntry, uncommitted: Mapping[str, bool]) -> set[str]:
    paths = {entry.path, *(file.path for file in entry.files)} & uncommitted.keys()
    # A personal file that git neither ignores nor tracks is not for memtui to add.
    return {path for path in paths if uncommitted[path] or path not in entry.private_paths}


def _message(entries: Sequence[AuditEntry], reason: str) -> str:
    if not entries:
        summary = "state"
    elif len(entries) == 1:
        summary = visible_line(entries[0].public_summary)
    else:
        summary = counted(len(entries), "change")
    subject = visible_line(reason) or shorten(f"memtui: {summary}", 72)
    details = "".join(f"\n- {visible_line(entry.public_summary)} ({entry.id})" for entry in entries)
    return f"{subject}\n{details}"


def refuse_secrets(plan: CommitPlan, git: Repositories, disk: Files) -> None:
    """Raise `Blocked` if the commit would give git a secret that it does not have there yet."""
    texts = {path: _read(disk, path) for path in plan.files}
    secrets = {path: list(secrets_in(text)) for path, text in texts.items()}
    in_state = {path: secrets[path] for path in secrets if path.startswith(STATE + "/")}
    in_store = {path: secrets[path] for path in secrets if path not in in_state}
    new_secrets = _new_secrets(in_store, git, git) | _new_secrets(in_state, git.state, git)
    problems = []
    for path, slots in new_secrets.items():
        for line, secret in first_secrets_by_line(texts[path], slots).items():
            problems.append(f"{path}:{line} holds {secret.kind}; {_fix(path)}, then commit again")
    if len(problems) > _PROBLEMS_SHOWN:
        problems[_PROBLEMS_SHOWN:] = [f"and {len(problems) - _PROBLEMS_SHOWN:,} more"]
    values = frozenset(secret.value for slots in secrets.values() for secret in slots)
    if plan.files and (any(secrets_in(plan.message)) or Redaction(values).is_in(plan.message)):
        problems.append("the commit message would hold a secret; leave it out of the reason")
    if problems:
        raise Blocked("nothing was committed:\n" + "\n".join(problems))


def _fix(path: str) -> str:
    command = f"run `memtui redact {path}`"
    if path.startswith(AUDIT + "/"):  # an audit entry that is edited by hand no longer verifies
        return command
    return f"{command} or edit it out"


def _read(disk: Files, path: str) -> str:
    try:
        text = disk.read(path)
    except Unreadable as error:
        raise Blocked(f"nothing was committed, as a file cannot be checked for secrets: {error}") from None
    return text.content if text else ""


def _new_secrets(secrets: _SecretsByPath, branch: Git | None, git: Repositories) -> _SecretsByPath:
    """Leave out what the branch's HEAD has in the same file, and what only moves between these files."""
    if not branch or not any(secrets.values()):
        return secrets
    head = branch.resolve("HEAD")
    if not head:
        return secrets
    committed: dict[str, set[str]] = {}
    moved: set[str] = set()
    for path, slots in secrets.items():
        before = git.text_at(head, path) or Text("")
        committed[path] = {secret.value for secret in secrets_in(before.content)}
        moved |= committed[path] - {secret.value for secret in slots}
    new_secrets = {}
    for path, slots in secrets.items():
        old_values = committed[path] | moved
        new_secrets[path] = [secret for secret in slots if secret.value not in old_values]
    return new_secrets
