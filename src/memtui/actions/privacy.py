"""What of a Change must stay out of the shared audit log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memtui.actions import cautions
from memtui.actions.staging import Staging
from memtui.insight.hazards import find_secret
from memtui.model.change import Edit
from memtui.model.config import AUDIT, LOCAL
from memtui.model.machine import is_outside


@dataclass(frozen=True)
class Privacy:
    edits: Sequence[Edit]
    kept: Sequence[Edit] = ()
    paths: frozenset[str] = frozenset()


def with_privacy(staging: Staging, edits: Sequence[Edit]) -> Privacy:
    """Secrets, the user's own files, and what git ignores unless this Change publishes it."""
    kept = list(staging.kept.values())
    paths = {edit.path for edit in (*edits, *kept)} | {old.path for old, _ in staging.moves}
    paths |= {
        path
        for subject in staging.subjects + staging.vouches
        for path in (subject.path, subject.old_path)
        if path
    }
    ignored = staging.setting.history.ignored({*paths, f"{AUDIT}/entry.md"})
    ignored |= {path for path in paths if path.startswith(LOCAL + "/")}
    staging.check(cautions.about_git(staging, edits, ignored))
    moved_whole = (
        (old.path, new.path) for old, new in staging.moves if not old.is_entry and not old.anchored
    )
    published = {old for old, new in moved_whole if new not in ignored and not is_outside(old)}
    known = {file.path: file for file in staging.undoes.files} if staging.undoes else {}
    private = frozenset(
        paths & ignored - published - {path for path, file in known.items() if not file.private}
    )
    outside = [path for path in private if is_outside(path)]

    def finished(edit: Edit) -> Edit:
        was, text = known.get(edit.path), edit.diff.unified()
        is_private = (
            edit.path in private or bool(was and was.private) or any(path in text for path in outside)
        )
        return replace(edit, mode=was.mode if was else None, private=is_private or bool(find_secret(text)))

    return Privacy(list(map(finished, edits)), list(map(finished, kept)), private)
