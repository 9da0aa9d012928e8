"""Git notes, as scratch that belongs to a commit."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import Any, Self

from memtui.errors import Refused
from memtui.layouts.document import FIRST_LINE_TITLE_LENGTH, Document
from memtui.layouts.overlay import ExternalFiles
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import Role
from memtui.layouts.protocol import Draft, Place
from memtui.layouts.workspace import Workspace
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.paths import NOTES
from memtui.model.ports import Note
from memtui.model.profile import Profile
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text
from memtui.text.dates import find_date
from memtui.text.display import one_line, shorten
from memtui.text.frontmatter import render_header

_SIGNED = re.compile(r"(.*?)(?:^Noted-by: ([^\n]*) (\d{4}-\d\d-\d\d)$|\Z)", re.DOTALL | re.MULTILINE)


def format_note(title: str, body: str, author: str, today: date) -> str:
    body = re.sub(r"(?m)^(?=Noted-by: )", " ", body)
    return "\n\n".join(filter(None, [title, body, f"Noted-by: {one_line(author)} {today}"])) + "\n"


def _json_values(text: str) -> list[Any]:
    """Squad appends one object after another. Empty if the text is anything else."""
    values: list[Any] = []
    rest = text.strip()
    try:
        while rest:
            value, end = json.JSONDecoder().raw_decode(rest)
            values, rest = values + (value if isinstance(value, list) else [value]), rest[end:].strip()
    except (ValueError, RecursionError):
        return []
    return values


def _parts(text: str) -> Iterator[tuple[str, str, str]]:
    """Each remark's text, author and date."""
    objects = [value for value in _json_values(text) if isinstance(value, dict)]
    for value in objects:
        said = value.get("content") or value.get("decision") or value.get("summary") or json.dumps(value)
        why = f"\n\nWhy: {value['reasoning']}" if value.get("reasoning") else ""
        yield f"{said}{why}", str(value.get("agent", "")), str(find_date(str(value.get("timestamp"))) or "")
    if not objects:
        yield from ((part.strip(), who, day) for part, who, day in _SIGNED.findall(text) if part.strip())


@lru_cache(maxsize=4096)
def _files(note: Note) -> dict[str, Text]:
    files = {}
    for number, (text, author, day) in enumerate(_parts(note.text), 1):
        first, _, rest = text.partition("\n")
        title = shorten(first.lstrip("# "), FIRST_LINE_TITLE_LENGTH)
        header = render_header({"author": author, "created": day, "sources": [f"commit:{note.commit}"]})
        body = rest.strip("\n") if title == first.lstrip("# ") else text
        files[f"{NOTES}/{note.ref}/{note.commit}-{number}.md"] = Text(f"{header}# {title}\n\n{body}\n")
    return files


def remark_count(note: Note) -> int:
    return len(_files(note))


class NotesLayout(PlainLayout):
    name = "note"
    markers = ()

    @classmethod
    def marks(cls, context: StoreContext) -> bool:
        return False

    @classmethod
    def read_external_files(cls, context: StoreContext) -> ExternalFiles | None:
        files = {path: text for note in context.history.notes() for path, text in _files(note).items()}
        return ExternalFiles(files, files.get) if files else None

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        return cls(context) if context.files.exists(NOTES) else None

    @property
    def own_folders(self) -> Sequence[str]:
        return (NOTES,)

    def role(self, path: str) -> Role | None:
        return (
            Role(Layer.SCRATCH, Load.ON_DEMAND, is_fixed_in_place=True)
            if path.startswith(NOTES + "/")
            else None
        )

    def refine(self, parsed_file: ParsedFile, document: Document) -> ParsedFile:
        [memory] = parsed_file.memories
        name = f"{self.name}:{memory.path.removeprefix(NOTES + '/').removesuffix('.md')}"
        sources = document.header.items("sources")
        memory = replace(memory, id=name, sources=sources, other_keys={}, own_provenance=False, pinned=True)
        return replace(parsed_file, memories=(memory,))

    def why_locked(self, path: str) -> str:
        return "a git note can be promoted, but only `git notes` changes one" * path.startswith(NOTES + "/")

    def profiles(self, memories: Sequence[Memory], work_items: Sequence[WorkItem]) -> Iterable[Profile]:
        return ()

    def destinations(self, draft: Draft) -> Sequence[str]:
        return ()

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        raise Refused("nothing moves into a git note; `memtui add --commit REV` writes one")
