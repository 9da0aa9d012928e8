"""Where a team keeps its live state, if not in its own folder."""

import re
from dataclasses import dataclass

from memtui.layouts.json_settings import read_json
from memtui.layouts.overlay import ExternalFiles
from memtui.model.snapshot import StoreContext

BRANCH = "squad-state"
_STAYS_ON_DISK = re.compile(r"(?:agents/[^/]+/charter|team|routing|ceremonies)\.md|config\.json")


@dataclass(frozen=True)
class LiveState:
    root: str
    where: str
    folder: str = ""
    """Empty if it is on the branch."""

    def holds(self, path: str) -> bool:
        within = path.removeprefix(self.root + "/")
        return within != path and (bool(self.folder) or not _STAYS_ON_DISK.fullmatch(within))

    def files(self, context: StoreContext) -> ExternalFiles | None:
        source = context.files if self.folder else context.history.branch_files(BRANCH)
        if source is None or (self.folder and not context.config.home_files):
            return None
        named = {
            f"{self.root}/{path.removeprefix(self.folder).lstrip('/')}": path
            for path in source.walk(self.folder)
        }
        live = {
            path: own for path, own in named.items() if self.holds(path) and not path.endswith("/config.json")
        }

        def is_stale_copy(path: str) -> bool:
            return (
                self.holds(path)
                and path.endswith(".md")
                and not _STAYS_ON_DISK.fullmatch(path.partition("/")[2])
                and "/skills/" not in path
            )

        if not live:
            return None
        return ExternalFiles(
            live, lambda path: source.read(live[path]), is_stale_copy, is_external=bool(self.folder)
        )


def live_state(context: StoreContext, root: str) -> LiveState | None:
    config, machine = read_json(context.files, f"{root}/config.json"), context.machine
    if config.get("stateBackend") in ("orphan", "two-layer", "git-notes"):
        return LiveState(root, f"on the branch {BRANCH}")
    if "external" in (config.get("stateLocation"), config.get("stateBackend")):
        key = re.sub(r"[^\w.-]|\.\.", "-", str(config.get("projectKey") or machine.root.rpartition("/")[2]))
        folder = machine.to_store_path(f"{machine.settings}/squad/projects/{key}")
        return LiveState(root, f"in {folder}", folder)
    team_root = config.get("teamRoot")
    if isinstance(config.get("version"), int) and isinstance(team_root, str) and team_root.startswith(".."):
        folders = [machine.to_store_path(machine.locate(name)) for name in (f"{team_root}/{root}", team_root)]
        return LiveState(root, f"in {team_root}", next(filter(context.files.exists, folders), folders[0]))
    return None
