"""Which projects Gemini CLI has worked in."""

from collections.abc import Iterable

from memtui.frozen import frozen
from memtui.layouts.chain.client import Client
from memtui.layouts.locator import Locator
from memtui.model.machine import Machine, MachineFiles
from memtui.text import jsonc


@frozen(kw_only=True)
class GeminiLocator(Locator):
    client: Client
    nests: bool = True

    def known_folders(self, machine: Machine, files: MachineFiles) -> Iterable[str]:
        try:
            slugs = jsonc.loads(files.content(f"{self.client.home(machine)}/projects.json")).get("projects")
        except ValueError:
            return []
        return filter(files.is_folder, slugs) if isinstance(slugs, dict) else []
