"""Give a store its own folder for the native layout."""

from dataclasses import dataclass, replace

from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused, UsageError
from memtui.layouts.native.layout import NativeLayout
from memtui.layouts.protocol import Place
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


@dataclass(frozen=True)
class Init(Intent):
    folder: str = ""
    """Empty for the one that the config names, or the default."""

    def stage(self, staging: Staging) -> Outcome:
        config, workspace = staging.context.config, staging.workspace
        folder = self.folder.rstrip("/") or (config.folder if config.names_folder else DEFAULT_FOLDER)
        if fault := folder_error(folder) or (folder == FALLBACK_FOLDER and "must not be the built-in one"):
            raise UsageError(f"the folder {fault}")
        if config.names_folder and folder != config.folder:
            raise Refused(
                f"{CONFIG_PATH} names {config.folder}/ already; move the files and edit `folder` there"
            )
        others = (other for layout in staging.layouts if not layout.is_primary for other in layout.folders)
        if taken := next((other for other in others if f"{other}/".startswith(f"{folder}/")), ""):
            raise Refused(f"{taken}/ holds another tool's memory; name a new folder with --folder")
        if not config.names_folder:
            workspace.write(CONFIG_PATH, _with_folder(workspace.content(CONFIG_PATH) or _NEW_CONFIG, folder))
        staging.use_config(replace(config, folder=folder))
        native = NativeLayout(staging.context)
        native.scaffold(workspace)
        for old in staging.base.memories:
            if path := workspace.moves.get(old.path):
                staging.record(staging.memory_at(Place(path)), old)
        return Outcome("init", f"Set up {folder}/")


def _with_folder(config: str, folder: str) -> str:
    """The config has a header's syntax, so it is edited as one, and keeps its comments."""
    end, rule = line_end(config), "---\n"
    keys = config.removeprefix("---" + end) + ("" if config.endswith("\n") else end)
    return set_keys(rule + keys + rule, {"folder": folder}, end).removeprefix(rule).removesuffix(rule)
