"""Where a team keeps its live state, if not in its own folder."""

import re

from memtui.frozen import frozen
from memtui.layouts.json_settings import read_json
from memtui.layouts.overlay import ExternalFiles
from memtui.model.ports import Files
from memtui.model.snapshot import StoreContext
from memtui.text.regex import Regex

BRANCH = "squad-state"
_STAYS_ON_DISK = Regex(r"(?:agents/[^/]+/charter|team|routing|ceremonies)\.md|config\.json")


@frozen
class LiveState:
    """A team's state on a branch, or in a folder outside the project."""

    root: str
    """The team's folder in the store."""
    where: str
    """The place in words, for a message."""
    folder: str = ""
    """Empty if the state is on the branch."""

    def holds(self, path: str) -> bool:
        """Tell whether the file at this store path is really kept in the other place."""
        within = path.removeprefix(self.root + "/")
        if within == path:
            return False
        return bool(self.folder) or not _STAYS_ON_DISK.fullmatch(within)

    def files(self, context: StoreContext) -> ExternalFiles | None:
        """Return the state's files under their store paths, or None if there are none to read."""
        source = self._source(context)
        if source is None:
            return None
        source_paths = {}
        for source_path in source.walk(self.folder):
            path = f"{self.root}/{source_path.removeprefix(self.folder).lstrip('/')}"
            if self.holds(path) and not path.endswith("/config.json"):
                source_paths[path] = source_path
        if not source_paths:
            return None
        return ExternalFiles(
            paths=source_paths,
            read=lambda path: source.read(source_paths[path]),
            hides=self._is_stale_copy,
            is_private=bool(self.folder),
        )

    def _source(self, context: StoreContext) -> Files | None:
        if not self.folder:
            return context.history.branch_files(BRANCH)
        return context.files if context.config.home_files else None

    def _is_stale_copy(self, path: str) -> bool:
        if not self.holds(path) or not path.endswith(".md") or "/skills/" in path:
            return False
        return not _STAYS_ON_DISK.fullmatch(path.partition("/")[2])


def live_state(context: StoreContext, root: str) -> LiveState | None:
    """Return where the team's config says that its state is, or None if it is in `root`."""
    config = read_json(context.files, f"{root}/config.json")
    machine = context.machine
    if config.get("stateBackend") in ("orphan", "two-layer", "git-notes"):
        return LiveState(root, f"on the branch {BRANCH}")
    if "external" in (config.get("stateLocation"), config.get("stateBackend")):
        project = str(config.get("projectKey") or machine.root.rpartition("/")[2])
        safe_name = re.sub(r"[^\w.-]|\.\.", "-", project)
        folder = machine.to_store_path(f"{machine.settings}/squad/projects/{safe_name}")
        return LiveState(root, f"in {folder}", folder)
    team_root = config.get("teamRoot")
    if isinstance(config.get("version"), int) and isinstance(team_root, str) and team_root.startswith(".."):
        # It names either the other project, or the team's folder in it.
        folders = [machine.to_store_path(machine.locate(name)) for name in (f"{team_root}/{root}", team_root)]
        folder = next(filter(context.files.exists, folders), folders[0])
        return LiveState(root, f"in {team_root}", folder)
    return None
