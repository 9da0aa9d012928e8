"""Give a store its own folder for the native layout."""

from dataclasses import replace

from memtui.actions.engine.audit_action import AuditAction, UndoRule
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused, UsageError
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.layouts.native.layout import NativeLayout
from memtui.model.audit_names import INIT
from memtui.model.config import FORMAT, folder_error
from memtui.model.paths import CONFIG_PATH, FALLBACK_FOLDER
from memtui.text.content import line_end
from memtui.text.frontmatter import set_keys

DEFAULT_FOLDER = "memory"

_NEW_CONFIG = f"""\
format: {FORMAT}
folder: {DEFAULT_FOLDER}

# Who may approve, by git's user.email. With no owners, any person may.
# owners:
#   policy: [lead@example.com]
#   decision: [lead@example.com]
#   workstreams:
#     billing: [owner@example.com]

# budgets:
#   tokens: 10000
"""


@frozen
class Init(Intent):
    folder: str = ""
    """Empty for the one that the config names, or the default."""

    audit = AuditAction(INIT, undo=UndoRule.ONLY_BY_ID)

    def stage(self, staging: Staging) -> Outcome:
        config = staging.context.config
        workspace = staging.workspace
        default = config.folder if config.names_folder else DEFAULT_FOLDER
        folder = self.folder.rstrip("/") or default
        _require_usable(staging, folder)
        if not config.names_folder:
            workspace.write(CONFIG_PATH, _with_folder(workspace.content(CONFIG_PATH) or _NEW_CONFIG, folder))
        staging.use_config(replace(config, folder=folder))
        NativeLayout(staging.context).scaffold(workspace)
        for old in staging.base.memories:
            if old.path in workspace.moves:
                staging.entry.record(staging.memory_at(Place(workspace.moves[old.path])), old)
        return Outcome(f"Set up {folder}/")


def _require_usable(staging: Staging, folder: str) -> None:
    error = folder_error(folder)
    if error:
        raise UsageError(f"the folder {error}")
    if folder == FALLBACK_FOLDER:
        raise UsageError("the folder must not be the built-in one")
    config = staging.context.config
    if config.names_folder and folder != config.folder:
        raise Refused(f"{CONFIG_PATH} names {config.folder}/ already; move the files and edit `folder` there")
    other_layouts = [layout for layout in staging.layouts if not layout.is_primary]
    for layout in other_layouts:
        for taken in layout.folders:
            if f"{taken}/".startswith(f"{folder}/"):
                raise Refused(f"{taken}/ holds another tool's memory; name a new folder with --folder")


def _with_folder(config_text: str, folder: str) -> str:
    """Set `folder` in the config. It is edited like a Markdown header, which keeps its comments."""
    end = line_end(config_text)
    keys = config_text.removeprefix("---" + end)
    if not config_text.endswith("\n"):
        keys += end
    fence = "---\n"
    header = set_keys(fence + keys + fence, {"folder": folder}, end)
    return header.removeprefix(fence).removesuffix(fence)
