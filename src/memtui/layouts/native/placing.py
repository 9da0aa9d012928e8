"""Choose the folder, the file name and the header of a memory that is written to the native layout."""

from itertools import count

from memtui.layouts.archiver import Place
from memtui.layouts.native.archiver import Keys
from memtui.layouts.native.memories import ARCHIVE, LAYER_FOLDERS, NAME, base_of, default_load
from memtui.layouts.protocol import Draft, carried_keys
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer, Load, Status
from memtui.model.lifecycle import days_after, lasting_dates
from memtui.model.memory import Memory
from memtui.model.paths import PRIVATE_NATIVE_FOLDER
from memtui.model.snapshot import StoreContext
from memtui.text.content import line_end
from memtui.text.display import one_line
from memtui.text.frontmatter import set_keys
from memtui.text.splice import append_block, slug


def base_folders(context: StoreContext) -> list[str]:
    """List the folders that hold layers: the one with the code, the state branch's, and the private one."""
    where_agents_write = context.folder_for(LAYER_FOLDERS[Layer.SCRATCH])
    return list(dict.fromkeys([context.config.folder, where_agents_write, PRIVATE_NATIVE_FOLDER]))


def layer_folder(context: StoreContext, layer: Layer, workstream: str, workspace: Workspace) -> str:
    """Return the folder for a new memory of this layer and workstream."""
    folder = f"{context.folder_for(LAYER_FOLDERS[layer])}/{LAYER_FOLDERS[layer]}"
    if layer is not Layer.WORKSTREAM:
        return folder
    # A folder that a person has named by hand, such as `Billing API`, is used as it is.
    is_safe = workstream.isprintable() and not {"/", "\\", ":"} & set(workstream)
    if is_safe and not workstream.startswith(".") and workspace.exists(f"{folder}/{workstream}"):
        return f"{folder}/{workstream}"
    return f"{folder}/{slug(workstream)}"


def write_draft(context: StoreContext, draft: Draft, workspace: Workspace) -> Place:
    """Write the draft as a new file, or move its origin's file if that is native too."""
    folder = layer_folder(context, draft.layer, draft.justification.workstream, workspace)
    origin = draft.origin
    if origin and origin.layout == NAME and not origin.is_block:
        path = workspace.free_path(f"{folder}/{origin.path.rpartition('/')[2]}")
        workspace.move(origin.path, path)
        content = origin.text
        keys = _keys_after_move(draft, origin)
    else:
        path = _new_path(context, folder, slug(draft.title), workspace)
        content = append_block(f"# {one_line(draft.title)}\n", draft.body, "\n").rstrip("\n") + "\n"
        keys = _new_keys(context, draft)
    keys |= _layer_keys(context, draft)
    end = line_end(content)
    if draft.justification.why:
        content = append_block(content, f"Why: {one_line(draft.justification.why)}", end)
    workspace.write(path, set_keys(content, keys, end))
    return Place(path)


def _new_path(context: StoreContext, folder: str, stem: str, workspace: Workspace) -> str:
    """Return a free path. The file's name is its id, so no other layer and no archive may have it either."""
    within = folder.removeprefix(base_of(folder, context.config.folder) + "/")
    is_workstream = "/" in within  # an id includes the workstream, so only its own folders can clash
    layers = [within] if is_workstream else LAYER_FOLDERS.values()
    rivals = []
    for base in base_folders(context):
        for layer in layers:
            rivals += [f"{base}/{layer}", f"{base}/{ARCHIVE}/{layer}"]
    name = f"{stem}.md"
    numbers = count(2)
    while any(workspace.exists(f"{rival}/{name}") for rival in rivals):
        name = f"{stem}-{next(numbers)}.md"
    return f"{folder}/{name}"


def _new_keys(context: StoreContext, draft: Draft) -> Keys:
    origin = draft.origin
    keys: Keys = {**draft.keys, "author": draft.author, "created": str(context.today)}
    keys["sources"] = list(dict.fromkeys(draft.justification.sources))
    if not origin:
        return keys
    keys["created"] = str(origin.created or context.today)
    keys["sources"] = list(dict.fromkeys([*origin.sources, *draft.justification.sources]))
    keys = {"description": origin.description, **keys, **carried_keys(origin)}
    keys |= {mark.value: value for mark, value in lasting_dates(origin).items()}
    keys["supersedes"] = [link.name for link in origin.supersedes if not link.in_part]
    return keys


def _keys_after_move(draft: Draft, origin: Memory) -> Keys:
    keys: Keys = {"id": origin.id}
    if not origin.author:
        keys["author"] = draft.author
    if draft.justification.sources:
        keys["sources"] = [*origin.sources, *draft.justification.sources]
    if origin.status is Status.EXPIRED or (origin.layer is Layer.SCRATCH and origin.expires):
        keys["expires"] = None
    if origin.layer is Layer.POLICY and origin.load is Load.ALWAYS:
        keys["load"] = None
    return keys


def _layer_keys(context: StoreContext, draft: Draft) -> Keys:
    keys: Keys = {}
    if draft.justification.enforced_by:
        keys["enforced_by"] = draft.justification.enforced_by
    if draft.load:
        keys["load"] = None if draft.load is default_load(draft.layer) else draft.load.value
    if draft.layer is Layer.SCRATCH and draft.origin:  # or an old memory would expire on arrival
        keys["expires"] = str(days_after(context.today, context.config.lifecycle.scratch_days))
    return keys
