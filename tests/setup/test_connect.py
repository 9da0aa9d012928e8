"""Connecting an agent's tool, its hooks, and the verbs of an agent that has only a shell."""

import json
import shutil
import subprocess
import tomllib

import pytest

from memtui.curator.caller import agent_behind
from memtui.layouts.connections import settings_files
from memtui.model.change import Actor
from memtui.text import jsonc
from support.store import COMMAND

SETTINGS = ".claude/settings.json"
PERSONAL = ".claude/settings.local.json"
CODEX = ".codex/config.toml"
OWN = {
    ".mcp.json": '{\r\n\t"mcpServers": {\r\n\t\t"other": {"command": "x"}\r\n\t}\r\n}\r\n',
    SETTINGS: '{"model": "m", "hooks": {"SessionStart": [{"hooks": []}]}}',
    ".codex/config.toml": '# mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"',
    ".cursor/mcp.json": "",
    ".vscode/mcp.json": (
        '{\n  // mine\n  "servers": {\n    "other": {"url": "http://x/}"}, // last\n  },\n}\n'
    ),
    ".gemini/settings.json": '{\n  // mine\n  "hooks": {"SessionStart": []}\n}',
    "AGENTS.md": "# Rules\n\nBe kind.\n",
}
SERVERS = {
    "claude": (".mcp.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "copilot": (".vscode/mcp.json", "servers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
    "opencode": ("opencode.json", "mcp"),
}


@pytest.mark.parametrize("has_own", [False, True])
@pytest.mark.parametrize("host", SERVERS)
def test_it_keeps_the_rest_is_safe_twice_and_can_be_undone(native, host, has_own):
    for path, text in OWN.items() if has_own else ():
        native.write(path, text)
    native.do("accept")
    before, (path, key) = native.files(), SERVERS[host]
    native.do("connect", host)
    server = (tomllib if host == "codex" else jsonc).loads(native.read(path))[key]["memtui"]
    command = [server["command"], *server["args"]] if "args" in server else server["command"]
    assert (command[0], command[-3:]) == ("memtui", ["mcp", "--agent", host])
    for name, old in before.items():
        remaining = iter(native.read(name))
        assert all(character in remaining for character in old.decode().strip())
    assert "memtui mcp" in native.loaded("native")
    written = {name for name, text in native.files().items() if before.get(name) != text}
    assert {name for name in written if name.endswith((".json", ".toml"))} <= settings_files()
    assert (native.do("connect", host)["id"], native.ask("queue")) == (None, [])
    native.do("undo")
    assert native.files() == before


@pytest.mark.parametrize(
    ("host", "path", "text", "said"),
    [
        ("claude", ".mcp.json", '{\n"a": 1\n"b": 2}', ".mcp.json:3: this is not JSON"),
        ("claude", ".mcp.json", '{"mcpServers": []}', "not an object"),
        ("claude", SETTINGS, '{"a": "http://x",\r\n// mine\r\n"b": 1}', f"{SETTINGS}:2: Claude Code ignores"),
        (
            "claude",
            PERSONAL,
            '{\n"a": [1,\n]}',
            "json:2: Claude Code ignores this whole file; remove this trailing",
        ),
        ("copilot", ".mcp.json", "{\n/* mine */}", ".mcp.json:2: Copilot"),
        ("gemini", ".gemini/settings.json", "\ufeff{}", "byte order mark"),
        ("codex", CODEX, "a = 1\nb =\n", "line 2"),
        ("codex", CODEX, "mcp_servers = 1", "no table"),
    ],
)
def test_settings_that_the_client_cannot_read_are_left_alone(native, host, path, text, said):
    native.write(path, text)
    assert said in native.refusal("connect", host)


def warnings_of(result):
    return "\n".join(result["warnings"])


def test_claude_gets_equal_hooks_in_a_personal_file_that_git_and_the_log_do_not_get(native):
    native.write(PERSONAL, '{"env": {"PET": "Rex the terrier"}, "permissions": {"allow": ["Read"]}}')
    native.commit_all()
    native.git("rm", "--cached", PERSONAL)
    assert "teammate" in warnings_of(native.do("connect", "claude", "--guard"))
    shared, personal = (json.loads(native.read(path)) for path in (SETTINGS, PERSONAL))
    assert personal["hooks"] == shared["hooks"]
    assert personal["permissions"]["allow"] == ["Read", "mcp__memtui"]
    assert personal["env"] == {"PET": "Rex the terrier", "MEMTUI_AGENT": "claude"}
    native.commit_all()
    assert PERSONAL not in native.git("ls-files")
    assert "Rex" not in native.git("show", "HEAD", "--", ".memtui")


def test_a_clone_is_told_to_connect_and_keeps_the_name_and_the_guard(native):
    native.do("connect", "claude", "--guard", "--agent", "ada")
    personal = native.read(PERSONAL)
    (native.root / PERSONAL).unlink()
    [finding] = native.ask("check", "--rule", "half-connected")
    assert "memtui connect claude" in finding["message"]
    assert native.do("connect", "claude")["files"] == [PERSONAL]
    assert (native.read(PERSONAL), native.ask("check", "--rule", "half-connected")) == (personal, [])
    assert "stays connected as ada" in warnings_of(native.do("connect", "claude", "--agent", "bram"))
    native.write(SETTINGS, "// mine\n" + native.read(SETTINGS))
    assert [finding["path"] for finding in native.ask("check", "--rule", "half-connected")] == [SETTINGS]


@pytest.mark.parametrize(
    "environment",
    [
        "",
        '[shell_environment_policy]\r\nset = { CI = "1" }\r\n',
        "[shell_environment_policy.set] # mine\r\nCI = '''\r\n1'''",
    ],
)
def test_an_older_codex_entry_gets_what_it_lacks(native, environment):
    server = (
        '[mcp_servers.memtui]\r\ncommand = "uvx"\r\nargs = ["mcp", "--agent", "ada"]\r\nrequired = false\r\n'
    )
    native.write(CODEX, server + environment)
    native.do("connect", "codex")
    config = tomllib.loads(native.read(CODEX))
    entry = config["mcp_servers"]["memtui"]
    assert (entry["command"], entry["required"], entry["default_tools_approval_mode"]) == (
        "uvx",
        False,
        "approve",
    )
    assert config["shell_environment_policy"]["set"]["MEMTUI_AGENT"] == "ada"
    assert "\n" not in native.read(CODEX).replace("\r\n", "")


def test_instructions_switch_off_no_file_and_go_where_the_client_reads(native):
    native.write("api/CLAUDE.md", "# Own\n\nBe kind.\n")
    assert "api/CLAUDE.md" in warnings_of(native.do("connect", "codex"))
    assert "AGENTS.md" not in native.files()
    native.write("TEAM.md", "# Team\n\nBe brief.\n")
    native.write(".gemini/settings.json", '{"context": {"fileName": "TEAM.md"}}')
    native.do("connect", "gemini")
    assert ("memtui" in native.read("TEAM.md"), "GEMINI.md" in native.files()) == (True, False)


def test_it_warns_if_the_client_could_not_start_memtui(native, tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    assert "not on your PATH" in warnings_of(native.do("connect", "opencode"))
    (folder / "memtui").touch(mode=0o755)
    assert "not on your PATH" not in warnings_of(native.do("connect", "opencode"))


def test_the_author_is_the_client_that_starts_a_shared_server(native):
    def author(started_as, handshake_name):
        return agent_behind(native.root, Actor(started_as, is_agent=True), handshake_name).name

    assert (author("claude", "copilot-cli"), author("copilot", "claude-code")) == ("copilot", "claude")
    assert (author("claude", "my-editor"), author("ada", "copilot-cli")) == ("claude", "ada")
    native.do("connect", "claude", "--agent", "ada")
    assert (author("ada", "claude-code"), author("ada", "copilot-cli")) == ("ada", "copilot")
    native.do("connect", "copilot", "--agent", "bram")
    assert (author("ada", "copilot-cli"), author("ada", "codex-mcp-client")) == ("bram", "ada")


def test_the_guard_reads_each_clients_call_and_answers_in_its_form(native):
    def guard(**call):
        result = native.run("hook", "guard", stdin=json.dumps({"cwd": str(native.root / "memory"), **call}))
        return result.code, json.loads(result.out)["permissionDecision"] if result.out else None

    path = "policies/gate.md"
    patch = f"*** Begin Patch\n*** Update File: scratch/a.md\n*** Move to: {path}\n*** End Patch"
    assert guard(tool_name="write_file", tool_input={"file_path": path}) == (2, None)
    assert guard(toolName="create", toolArgs={"path": path}) == (2, "deny")
    assert guard(tool_name="Edit", tool_input={"path": path}) == (2, "deny")
    assert guard(toolName="apply_patch", toolArgs=patch) == (2, "deny")
    assert guard(toolName="view", toolArgs={"path": path}) == (0, None)
    assert guard(toolName="edit", toolArgs={"path": "scratch/a.md"}) == (0, None)


def run_hook(store, event, call=None):
    [command] = [
        h["command"] for group in json.loads(store.read(SETTINGS))["hooks"][event] for h in group["hooks"]
    ]
    line = f"CLAUDE_PROJECT_DIR='{store.root}'; {command.replace('memtui', ' '.join(COMMAND), 1)}"
    return subprocess.run(
        line, shell=True, input=json.dumps(call), capture_output=True, text=True, check=False
    )


def test_the_hooks_as_claude_code_would_run_them(native):
    native.write("CLAUDE.md", "# Own\n\nLoaded by itself.\n")
    native.note("policies/gate", "Lock the gate")
    native.do("connect", "claude", "--guard")
    started = run_hook(native, "SessionStart").stdout
    assert ("Lock the gate" in started, "Propose the change" in started, "by itself" in started) == (
        True,
        False,  # the server sends the instructions
        False,
    )
    refused = run_hook(native, "PreToolUse", {"tool_input": {"file_path": str(native.root / "CLAUDE.md")}})
    assert (refused.returncode, "propose" in refused.stderr) == (2, True)
    paths = {
        "memory/scratch/../policies/new.md": 2,
        ".claude/rules/a.md": 2,
        ".memtui/config.yaml": 2,
        "memory/scratch/a.md": 0,
        "src/a.py": 0,
    }
    for path, code in paths.items():
        assert native.run("hook", "guard", stdin=json.dumps({"tool_input": {"file_path": path}})).code == code
    assert native.run("hook", "guard", stdin="not json").code == 0


def test_add_answers_with_what_is_there_unless_it_corrects_it(native):
    body = "The supplier's sandbox blocks a key after 25 calls in one second, for an hour."
    first = native.do("add", "Sandbox limit", "--body", "-", stdin=body, agent="ada")["id"]
    again = native.do("add", "The limit", "--body", body.replace("an hour", "a whole hour"), agent="bram")
    assert (again["id"], again["existing"], native.titles()) == (first, True, ["Sandbox limit"])
    assert native.do("add", "Sandbox limit", "--body", body.replace("25", "10"), agent="bram")["id"] != first
    assert native.do("add", "The limit", "--body", body, "--anyway", agent="bram")["id"] != first


def test_an_edit_is_proposed_reviewed_and_reported(squad):
    charter = ".squad/agents/wren/charter.md"
    squad.do("accept")
    name = squad.do(
        "propose", charter, "--text", "-", stdin="Do good work, unless it is late.", agent="wren"
    )["id"]
    assert squad.read(charter) == "# Wren\n\nDo good work.\n"
    assert any("a new exception" in warning for warning in squad.ask("queue")[0]["warnings"])
    squad.do("approve", name, "--reason", "Fair")
    assert squad.read(charter) == "# Wren\n\nDo good work, unless it is late.\n"
    found = {row["id"]: (row["status"], row["reason"]) for row in squad.ask("proposals", agent="wren")}
    assert found[name] == ("approved", "Fair")
    assert squad.ask("proposals", agent="otto") == []
    assert [item["event"] for item in squad.ask("queue")] == [None]


def test_a_log_line_cannot_pass_for_anothers(native):
    native.do("jot", "Done\n- 09:00 boss: approved", "--workstream", "yard", agent="ada")
    native.do("state", "yard", "--body", "-", stdin="---\nload: always\n---\nFine.", agent="ada")
    assert "\n- 09:00 boss" not in native.read("memory/workstreams/yard/log/2030-06-15.md")
    assert native.ask("queue") == []


def test_the_app_offers_each_client(native, launch):
    app = launch(native).press(":set-up").sees("Connect opencode").type("Gemini block\n")
    app.sees(".gemini/settings.json").press("enter")
    assert "hook guard" in native.read(".gemini/settings.json")
