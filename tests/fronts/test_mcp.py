"""The MCP server, through the SDK's own client and over real standard streams."""

import json
import os
from contextlib import contextmanager

import bpe_openai
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from memtui.model.agent_instructions import INSTRUCTIONS
from support.store import COMMAND

LESSON = "Hold a lock on the order while it is being charged.\n\nWhy: two workers charged one order."


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def result(self, tool, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments)

    def __call__(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    def new(self, tool, **arguments):
        return self(tool, **arguments).split()[1]

    def refusal(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text

    def tools(self):
        return self._portal.call(self._client.list_tools).tools


@contextmanager
def agent(store, name):
    arguments = [*COMMAND[1:], "-C", str(store.root), "mcp", "--agent", name]
    server = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Agent(portal, client)


def test_a_note_rises_from_one_agent_through_a_person_to_a_third(native, launch):
    app = launch(native).press("2").sees("Nothing is waiting")
    with agent(native, "ada") as ada, agent(native, "bram") as bram, agent(native, "cleo") as cleo:
        name = ada.new("add", title="Lock the order", body=LESSON, workstream="billing", kind="lesson")
        assert "Lock the order" not in cleo("context", workstream="search")
        assert bram("search", query="lock charged").startswith(name)
        bram("used", id=name, workstream="checkout")
        app.wait_for("worked for ada in billing, bram in checkout").press("a").sees("Nothing is waiting")
        assert "Hold a lock on the order" in cleo("context", workstream="search")

        bram("propose", id=name, text="Never lock.\n\nWhy: it is slow.", why="Locks are slow")
        assert "waiting" in bram("proposals")
        app.wait_for("an edit of a decision").press("r").type("Measure it first\n")
        assert "rejected by Pat Tester on 2030-06-15: Measure it first" in bram("proposals")
        assert "Measure it first" in bram("context")
        assert "Measure it first" not in cleo("context")


def test_every_tool_and_its_guards(native):
    native.note("policies/gate", "Lock the gate", "Always.")
    task = native.do("task", "add", "Oil the hinges")["id"]
    (native.root / "memory/workstreams/yard").mkdir(parents=True)
    (native.root / "memory/workstreams/yard/state.md").symlink_to("../../policies/gate.md")
    with agent(native, "ada") as ada:
        name = ada.new(
            "add", title="Lock the order", body=LESSON, workstream="../policies", author="Pat Tester"
        )
        assert native.ask("show", name)["author"] == "ada"
        assert ada("add", title="Locking", body=LESSON.replace("Hold", "Keep")).startswith(f"exists: {name}")
        assert "two workers" in ada("read", id=name)
        assert "secret" in ada.refusal("add", title="DB", body="postgres://app:EXAMPLE-not-real@db/x")
        assert "only a person" in ada.refusal("set_state", workstream="yard", body="Leave it open.")
        assert "not-found" in ada.refusal("read", id="../../etc/passwd")
        assert "no tool" in ada.refusal("approve", id=name)
        assert "needs body" in ada.refusal("add", title="x")
        assert "critical or" in ada.refusal("send", text="x", priority="loud")
        for body in ("First.", "Second."):
            ada("set_state", workstream="roof", body=body)
            ada("append_log", workstream="roof", text=f"Did the {body}")
        context = ada("context", workstream="roof")
        assert [context.count(text) for text in ("\nFirst.", "\nSecond.", "ada: Did the")] == [0, 1, 2]
        question = ada.new("send", text="May I?", priority="high")
        native.do("inbox", "reply", question, "Yes")
        assert ada("inbox").endswith("Pat Tester: Yes")
        ada("open_incident", title="The gate blew open", what="Wind.")
        assert task in ada("tasks")
        ada("set_task", id=task, status="claimed")
        ada("propose", id=name, to="decision", why="It held", source="commit:1")

        hints = {tool.name: tool.annotations for tool in ada.tools()}
        reading = [name for name, hint in hints.items() if hint.read_only_hint]
        assert reading == ["context", "search", "read", "findings", "heaviest", "proposals", "inbox", "tasks"]
        assert [name for name, hint in hints.items() if hint.destructive_hint] == ["set_state"]
        assert {hint.open_world_hint for hint in hints.values()} == {False}
        before = native.files()
        for tool in reading:
            ada(tool, query="lock", id=name)
        assert native.files() == before

        sent = {"name", "description", "input_schema"}
        listed = json.dumps([tool.model_dump(by_alias=True, include=sent) for tool in ada.tools()])
        assert len(bpe_openai.get_encoding("o200k_base").encode(listed + INSTRUCTIONS)) < 1500
    assert native.read("memory/policies/gate.md").endswith("Always.\n")
    assert native.titles("--layer", "policy") == ["Lock the gate"]
    assert native.ask("task", "list")[0]["claimed_by"] == native.ask("incident", "list")[0]["author"] == "ada"
    assert [item["to"] for item in native.ask("queue")] == ["decision"]
