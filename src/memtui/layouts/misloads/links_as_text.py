"""Find symbolic links that have become ordinary files, which hold only the path that they led to."""

import posixpath
import shlex
from collections.abc import Iterator

from memtui.layouts.misloads.tools import import_line
from memtui.model.finding import MISLOADED, Finding, Repair
from memtui.model.machine import is_outside
from memtui.model.snapshot import StoreContext
from memtui.text.content import line_end

_LONGEST_TARGET = 300


def link_target(context: StoreContext, path: str) -> str:
    """Return the store path that a file names, if the file is a link as text. Otherwise return ""."""
    content = context.content(path) or ""
    written = content.strip().replace("\\", "/")
    if not 0 < len(written) <= _LONGEST_TARGET or not written.isprintable() or not written.strip("./~"):
        return ""
    machine = context.machine
    target = machine.to_store_path(machine.locate(written, beside=path))
    if target == path:
        return ""
    if context.files.exists(target):
        return target
    # Git writes a link's target with no line end. Check that first, since asking git is slow.
    may_be_link = content == written and " " not in written and not written.startswith("@")
    return target if may_be_link and context.history.is_link(path) else ""


def link_as_text(context: StoreContext, path: str) -> Iterator[Finding]:
    target = link_target(context, path)
    if not target:
        return
    problem = f"agents get only the path that it holds, and nothing of {target}"
    if context.history.is_link(path):
        # Git would take any new text for the link's new target, and break the link for everyone.
        command = (
            f"git config core.symlinks true && rm {shlex.quote(path)} && git restore {shlex.quote(path)}"
        )
        advice = f"Do not edit it. Run `{command}`; on Windows, turn on Developer Mode first"
        message = f"git has it as a link, but checked it out as text: {problem}. {advice}"
        yield Finding(MISLOADED, path, 1, message, cause="links that git checked out as text")
        return
    message = f"it was meant as a link, but is an ordinary file: {problem}"
    cause = "links that have become ordinary files"
    repair = _repair(context, path, target)
    if repair:
        yield repair.finding(
            MISLOADED, path, 1, f"{message}. The fix will {repair.label.lower()}", cause=cause
        )
    else:
        written = posixpath.relpath(
            context.machine.locate(target), posixpath.dirname(context.machine.locate(path))
        )
        command = shlex.join(["ln", "-sf", written, path])
        yield Finding(MISLOADED, path, 1, f"{message}. Make it a link again with `{command}`", cause=cause)


def _repair(context: StoreContext, path: str, target: str) -> Repair | None:
    text = None if is_outside(target) else context.content(target)
    if text is None or link_target(context, target):
        return None
    line = import_line(target, path)
    # An import would not bring the header that scopes a rule.
    if line and not text.startswith("---"):
        return Repair(label="Import that file", texts={path: line + line_end(text)}, is_loss_meant=True)
    if context.is_private(target):
        return None
    return Repair(
        label="Copy that file's text here", texts={path: text}, needs_person=True, is_loss_meant=True
    )
