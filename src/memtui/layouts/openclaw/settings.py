"""OpenClaw's config, as far as it decides what one workspace's agent loads."""

from typing import Any

from memtui.layouts.setting_values import value_at
from memtui.model.machine import Machine
from memtui.text import jsonc

_MAIN_AGENT = "main"


def state_folder(machine: Machine) -> str:
    """Return the absolute path of the folder that holds OpenClaw's config and its shared skills."""
    profile = machine.environment.value("OPENCLAW_PROFILE")
    default = ".openclaw" if profile in ("", "default") else f".openclaw-{profile}"
    return machine.environment.folder("OPENCLAW_STATE_DIR", default)


def config_file(machine: Machine) -> str:
    """Return the absolute path of OpenClaw's config."""
    named = machine.environment.value("OPENCLAW_CONFIG_PATH")
    return machine.locate(named) if named else f"{state_folder(machine)}/openclaw.json"


class Settings:
    """A config that cannot be parsed, or a value of the wrong type, counts as not set."""

    def __init__(self, machine: Machine, content: str) -> None:
        self._machine = machine
        self.error = ""
        """What is wrong with the file, after the number of its line."""
        try:
            self._config = jsonc.loads_json5(content)
        except ValueError as error:
            self._config = {}
            self.error = str(error)
        self._defaults = _object_at(self._config, "agents", "defaults")
        self._agents = _agents_by_id(_object_at(self._config, "agents"))

    def workspaces(self) -> list[str]:
        """List the absolute path of each workspace that the config gives an agent."""
        return [self._default_workspace, *map(self._workspace_of, self._agents)]

    @property
    def _default_workspace(self) -> str:
        return self._folder_in(self._defaults) or f"{state_folder(self._machine)}/workspace"

    def _folder_in(self, agent: dict[str, Any]) -> str:
        workspace = agent.get("workspace")
        return self._machine.locate(workspace) if workspace and isinstance(workspace, str) else ""

    def _workspace_of(self, agent_id: str) -> str:
        if own := self._folder_in(self._agents[agent_id]):
            return own
        if len(self._agents) == 1:
            return self._default_workspace
        if shared_root := self._folder_in(self._defaults):
            return f"{shared_root}/{agent_id}"
        return f"{state_folder(self._machine)}/workspace-{agent_id}"

    @property
    def _agent(self) -> dict[str, Any]:
        """The agent whose workspace the store is. An unknown folder is taken for the main agent's."""
        for agent_id, agent in self._agents.items():
            if self._workspace_of(agent_id) == self._machine.root:
                return agent
        for agent_id, agent in self._agents.items():
            is_main = agent_id == _MAIN_AGENT or agent.get("default") is True or len(self._agents) == 1
            if is_main and not self._folder_in(agent):
                return agent
        return {}

    def _value(self, key: str) -> object:
        own = self._agent.get(key)
        return self._defaults.get(key) if own is None else own

    def cap(self, key: str) -> str:
        """Return the agent's own cap, or else the one for all agents, or else ""."""
        amount = self._value(key)
        is_number = isinstance(amount, int | float) and not isinstance(amount, bool)
        return str(amount).partition(".")[0] if is_number else ""

    def allows_skill(self, name: str) -> bool:
        if _object_at(self._config, "skills", "entries", name).get("enabled") is False:
            return False
        allowed = self._value("skills")
        return name in allowed if isinstance(allowed, list) else True


def _object_at(value: Any, *keys: str) -> dict[str, Any]:
    value = value_at(value, *keys)
    return value if isinstance(value, dict) else {}


def _agents_by_id(agents: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Read `entries`, and the `list` that older versions have in its place."""
    by_id = {agent_id: _object_at(agent) for agent_id, agent in _object_at(agents, "entries").items()}
    if isinstance(agents.get("list"), list):
        for agent in map(_object_at, agents["list"]):
            by_id.setdefault(str(agent.get("id")), agent)
    return by_id
