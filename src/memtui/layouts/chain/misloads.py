"""The imports that a client does not follow in its own files of instructions."""

from collections.abc import Callable, Iterator, Sequence

from memtui.layouts.chain.client import Client
from memtui.layouts.imports import Imports
from memtui.layouts.misloads.skill_files import without_byte_order_mark
from memtui.layouts.misloads.skipped_imports import ALONE_ON_LINE, ImportCheck
from memtui.layouts.misloads.tools import tool_file
from memtui.model.finding import BROKEN_LINK, Finding, Repair
from memtui.model.snapshot import StoreContext
from memtui.text.content import split_end, split_lines
from memtui.text.links import prose_of, resolve_link
from memtui.text.regex import Regex

_SAYS_TO_READ = Regex(r"(?i)\b(?:read|see|load|follow|open)\b")


def import_misloads(
    context: StoreContext, client: Client, paths: Sequence[str], imports_of: Callable[[str], Imports]
) -> Iterator[Finding]:
    for path in paths:
        file = tool_file(path)
        text = context.files.read(path) if context.content(path) else None
        if not file or not text:
            continue
        if not client.import_hops:
            yield from _imports_never_followed(context, path, file.tool.name)
        elif file.tool.skips_import_after_bom and text.encoding != "utf-8" and text.content.startswith("@"):
            problem = (
                f"{file.tool.name} skips the import on the first line, for the byte order mark before it"
            )
            yield without_byte_order_mark(path, text.content, problem)
        else:
            check = ImportCheck(
                context=context, client=file.tool.name, names_in=client.imports_in, hops=client.import_hops
            )
            yield from check.findings(*imports_of(path))


def _imports_never_followed(context: StoreContext, path: str, client: str) -> Iterator[Finding]:
    """Report the first bare import in a file of a client that follows none. The fix takes in all of them."""
    if context.files.real(path) != path:  # the text was written for another tool
        return
    lines = split_lines(context.content(path) or "")
    names: dict[int, str] = {}
    is_introduced = False
    for index, prose in enumerate(split_lines(prose_of("".join(lines)))):
        match = ALONE_ON_LINE.fullmatch(prose)
        if not match and prose.strip():
            is_introduced = _SAYS_TO_READ.search(prose) is not None
        elif match and not is_introduced and context.content(resolve_link(match["name"], path)):
            names[index] = match["name"]
    if not names:
        return
    for index, name in names.items():
        line, end = split_end(lines[index])
        lines[index] = line.replace(f"@{name}", f"Read @{name} before you start.") + end
    repair = Repair(
        label="Tell the agent to read it", texts={path: "".join(lines)}, needs_person=True, is_loss_meant=True
    )
    first = min(names)
    message = (
        f"{client} follows no imports, so it gets only the name of {names[first]}, and none of its text. "
        "The fix tells the agent to read it, and keeps the import for the tools that follow it"
    )
    yield repair.finding(BROKEN_LINK, path, first + 1, message)
