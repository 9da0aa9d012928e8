"""Show each remark in a git note as a read-only file, and format a new remark."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple, Self

from memtui.errors import Refused
from memtui.layouts.archiver import Place
from memtui.layouts.document import FIRST_LINE_TITLE_LENGTH, Document
from memtui.layouts.overlay import ExternalFiles
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import Role
from memtui.layouts.protocol import Draft
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer, Load
from memtui.model.paths import NOTES
from memtui.model.ports import OWN_REF, Note
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text
from memtui.text.dates import find_date
from memtui.text.display import one_line, shorten
from memtui.text.frontmatter import render_header
from memtui.text.regex import Regex

# Squad's agents write below `squad/`. The ref `squad` itself is a copy of its state, and holds no remarks.
_REFS = (OWN_REF, "squad/")
_SIGNED_REMARK = Regex(r"(.*?)(?:^Noted-by: ([^\n]*) (\d{4}-\d\d-\d\d)$|\Z)", re.DOTALL | re.MULTILINE)


class _Remark(NamedTuple):
    text: str
    author: str
    day: str


class NotesLayout(PlainLayout):
    name = "note"

    @classmethod
    def makes_store(cls, context: StoreContext) -> bool:
        return False

    @classmethod
    def read_external_files(cls, context: StoreContext) -> ExternalFiles | None:
        files: dict[str, Text] = {}
        for note in context.history.notes(_REFS):
            files |= _as_files(note)
        return ExternalFiles(files, files.get) if files else None

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        return cls(context) if context.files.exists(NOTES) else None

    @property
    def own_folders(self) -> Sequence[str]:
        return (NOTES,)

    def role(self, path: str) -> Role | None:
        if path.startswith(NOTES + "/"):
            return Role(Layer.SCRATCH, Load.ON_DEMAND, is_fixed_in_place=True)
        return None

    def refine(self, parsed_file: ParsedFile, document: Document) -> ParsedFile:
        [memory] = parsed_file.memories
        name = memory.path.removeprefix(NOTES + "/").removesuffix(".md")
        memory = replace(
            memory,
            id=f"{self.name}:{name}",
            sources=document.header.items("sources"),
            other_keys={},
            own_provenance=False,
            pinned=True,
        )
        return replace(parsed_file, memories=(memory,))

    def why_locked(self, path: str) -> str:
        if path.startswith(NOTES + "/"):
            return "a git note can be promoted, but only `git notes` changes one"
        return ""

    def destinations(self, draft: Draft) -> Sequence[str]:
        return ()

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        raise Refused("nothing moves into a git note; `memtui add --commit REV` writes one")


def format_note(title: str, body: str, author: str, today: date) -> str:
    """Return a signed remark, to be appended to a commit's note."""
    body = re.sub(r"(?m)^(?=Noted-by: )", " ", body)  # or the line would read as a signature
    paragraphs = [title, body, f"Noted-by: {one_line(author)} {today}"]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph) + "\n"


def remark_count(note: Note) -> int:
    return len(_as_files(note))


@lru_cache(maxsize=4096)
def _as_files(note: Note) -> dict[str, Text]:
    """Return a Markdown file for each of the note's remarks, by path."""
    files = {}
    for number, remark in enumerate(_remarks(note.text), 1):
        first_line, _, rest = remark.text.partition("\n")
        whole_title = first_line.lstrip("# ")
        title = shorten(whole_title, FIRST_LINE_TITLE_LENGTH)
        body = rest.strip("\n") if title == whole_title else remark.text
        sources = [f"commit:{note.commit}"]
        header = render_header({"author": remark.author, "created": remark.day, "sources": sources})
        files[f"{NOTES}/{note.ref}/{note.commit}-{number}.md"] = Text(f"{header}# {title}\n\n{body}\n")
    return files


def _remarks(text: str) -> list[_Remark]:
    if objects := _json_objects(text):
        return [_remark_from_json(fields) for fields in objects]
    parts = _SIGNED_REMARK.findall(text)
    return [_Remark(part.strip(), author, day) for part, author, day in parts if part.strip()]


def _json_objects(text: str) -> list[dict[str, Any]]:
    """Parse JSON values that follow one another, as Squad appends them. Any other text gives none."""
    values: list[Any] = []
    rest = text.strip()
    while rest:
        try:
            value, end = json.JSONDecoder().raw_decode(rest)
        except (ValueError, RecursionError):
            return []
        values += value if isinstance(value, list) else [value]
        rest = rest[end:].strip()
    return [value for value in values if isinstance(value, dict)]


def _remark_from_json(fields: dict[str, Any]) -> _Remark:
    text = str(fields.get("content") or fields.get("decision") or fields.get("summary") or json.dumps(fields))
    if fields.get("reasoning"):
        text += f"\n\nWhy: {fields['reasoning']}"
    day = find_date(str(fields.get("timestamp")))
    return _Remark(text, author=str(fields.get("agent", "")), day=str(day or ""))
