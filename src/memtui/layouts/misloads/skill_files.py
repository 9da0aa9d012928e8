"""Check each skill in a tool's folder of skills."""

from collections.abc import Iterator

from memtui.layouts.misloads.headers import late_description
from memtui.layouts.misloads.links_as_text import link_as_text
from memtui.layouts.skills import skills_in
from memtui.model.finding import MISLOADED, Finding, Repair
from memtui.model.snapshot import StoreContext

_READ_BY_CODEX = (".agents/skills", ".codex/skills")


def skill_misloads(context: StoreContext, folder: str) -> Iterator[Finding]:
    for path in context.files.walk(folder):
        if path.rpartition("/")[0] == folder:  # it stands where a skill's folder would
            yield from link_as_text(context, path)
    for skill in skills_in([folder], context.files, context.content):
        path = context.files.real(skill.path)
        findings = [*link_as_text(context, path), *late_description(path, skill.content, "skill")]
        if folder.endswith(_READ_BY_CODEX):
            findings += _byte_order_mark(context, path)
        yield from findings[:1]


def _byte_order_mark(context: StoreContext, path: str) -> Iterator[Finding]:
    text = context.files.read(path)
    if text and text.encoding != "utf-8":
        message = "Codex does not list this skill, because a byte order mark stands before its header"
        yield without_byte_order_mark(path, text.content, message)


def without_byte_order_mark(path: str, content: str, problem: str) -> Finding:
    """Report a file that a client misreads because of its byte order mark."""
    repair = Repair(label="Save it as plain UTF-8", texts={path: content}, drops_bom=True)
    return repair.finding(MISLOADED, path, 1, f"{problem}. The fix saves it as UTF-8 with no such mark")
