"""What each file in a folder of daily notes is. OpenClaw's folder has the same shape."""

from datetime import date

from memtui.layouts.archiver import Place
from memtui.layouts.plain.formatting import format_page, write_file
from memtui.layouts.plain.role import DAILY_LOG, Role
from memtui.layouts.protocol import Draft
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer, Load
from memtui.text.regex import Regex
from memtui.text.splice import slug

NOTES = "memory"
DATED_NAME = Regex(r"\d{4}-\d\d-\d\d(?P<topic>.*)\.md")


def role_of_note(within: str) -> Role | None:
    """Return the role of a path that is relative to the folder."""
    if not within.endswith(".md") or within.startswith(("dreaming/", ".")):  # a nightly job owns those
        return None
    if within.startswith("archive/"):
        return Role(Layer.SCRATCH, Load.ARCHIVE)
    if dated := DATED_NAME.fullmatch(within.rpartition("/")[2]):
        if dated["topic"]:
            return Role(Layer.SCRATCH, Load.ON_DEMAND, kind="log")
        return DAILY_LOG
    workstream = within.partition("/")[0] if "/" in within else NOTES
    return Role(Layer.WORKSTREAM, Load.ON_DEMAND, workstream=workstream)


def write_note(workspace: Workspace, folder: str, draft: Draft, today: date) -> Place:
    """Write scratch to a dated file, and anything else to its workstream's subfolder."""
    if draft.layer is Layer.SCRATCH:
        path = workspace.free_path(f"{folder}/{today}-{slug(draft.title)}.md")
        workspace.write(path, format_page(draft))
        return Place(path)
    name = slug(draft.justification.workstream)
    is_reserved = name in (NOTES, "dreaming", "archive")
    return write_file(workspace, folder if is_reserved else f"{folder}/{name}", draft)
