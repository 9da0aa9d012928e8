"""What `--json` prints for a version of a memory, and for a memory that needs tidying."""

from memtui.cli.shapes import Shape
from memtui.queries.lifecycle.tidy import TidyItem
from memtui.queries.lifecycle.versions import Version


def version_id(version: Version) -> str:
    """Return the id of a whole memory, or the ID@N of an earlier text."""
    return version.memory.id if version.memory else version.name


def version_shape(version: Version) -> Shape:
    return {
        "id": None if version.text is None else version_id(version),
        "title": version.title,
        "date": version.day,
        "who": version.who or None,
        "why": version.why or None,
        "what": version.what or None,
    }


def tidy_item_shape(item: TidyItem) -> Shape:
    return {
        "id": item.memory.id,
        "title": item.memory.title,
        "path": item.memory.path,
        "matter": item.reason.name.lower().replace("_", "-"),
        "fate": item.action,
    }
