"""The pinned clients, and how each is pointed at the mock model.

The settings that this needs are given as flags and variables, so that a tree is free to have its own files.
"""

import json
import platform
from dataclasses import dataclass

PORT = 8377
PROMPT = "Say done."
_URL = f"http://127.0.0.1:{PORT}"
_KEY = "made-up-key"
_PLATFORM = "linux-arm64" if platform.machine() == "aarch64" else "linux-x64"


@dataclass(frozen=True)
class Client:
    name: str
    """Also the name of its profile in memtui."""
    package: str
    version: str
    executable: str
    """Its path below `node_modules`."""
    arguments: list[str]
    variables: dict[str, str]
    read_tool: tuple[str, str] | None = None
    """The tool that reads a file, and the name of its argument."""


CLAUDE = Client(
    name="claude",
    package="@anthropic-ai/claude-code",
    version="2.1.358",
    executable=f"@anthropic-ai/claude-code-{_PLATFORM}/claude",
    arguments=["-p", PROMPT],
    variables={
        "ANTHROPIC_BASE_URL": _URL,
        "ANTHROPIC_API_KEY": _KEY,
        "DISABLE_TELEMETRY": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_ERROR_REPORTING": "1",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    },
    read_tool=("Read", "file_path"),
)

_CODEX_SETTINGS = (
    'model_provider="mock"',
    f'model_providers.mock={{name="mock", base_url="{_URL}/v1", env_key="MOCK_KEY"}}',
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
    "feedback.enabled=false",
    "features.apps=false",
    "features.plugins=false",
    "features.remote_plugin=false",
    "features.daemon_auto_start=false",
)
CODEX_FLAGS = [f"--config={line}" for line in _CODEX_SETTINGS]
CODEX = Client(
    name="codex",
    package="@openai/codex",
    version="0.177.3",
    executable=".bin/codex",
    arguments=["exec", "--skip-git-repo-check", *CODEX_FLAGS, PROMPT],
    variables={"MOCK_KEY": _KEY},
)

COPILOT = Client(
    name="copilot",
    package="@github/copilot",
    version="1.0.102",
    executable=f"@github/copilot-{_PLATFORM}/copilot",
    arguments=["-p", PROMPT],
    variables={
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_MODEL": "gpt-4.1",
        "COPILOT_PROVIDER_BASE_URL": f"{_URL}/v1",
        "COPILOT_PROVIDER_API_KEY": _KEY,
    },
    read_tool=("view", "path"),
)

GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}
"""Gemini takes these only from a file, so they are added to the user's settings just before it starts."""
GEMINI = Client(
    name="gemini",
    package="@google/gemini-cli",
    version="0.72.0",
    executable=".bin/gemini",
    arguments=["-p", PROMPT, "-m", "gemini-2.5-pro"],
    variables={
        "GOOGLE_GEMINI_BASE_URL": _URL,
        "GEMINI_API_KEY": _KEY,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    },
    read_tool=("read_file", "file_path"),
)

_OPENCODE_SETTINGS = {
    "model": "mock/mock",
    "share": "disabled",
    "provider": {
        "mock": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{_URL}/v1", "apiKey": _KEY},
            "models": {"mock": {}},
        }
    },
}
OPENCODE = Client(
    name="opencode",
    package="opencode-ai",
    version="1.19.5",
    executable=f"opencode-{_PLATFORM}/bin/opencode",
    arguments=["run", "--title", "Check", PROMPT],
    variables={
        "OPENCODE_CONFIG_CONTENT": json.dumps(_OPENCODE_SETTINGS),
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
        "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
        "npm_config_offline": "true",
    },
    read_tool=("read", "filePath"),
)

CLIENTS = {client.name: client for client in (CLAUDE, CODEX, COPILOT, GEMINI, OPENCODE)}
