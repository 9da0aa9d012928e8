"""`connect` can add a skill that has the agent review the memory."""

import re

import pytest

from memtui.agent_tools.tools import TOOLS
from support.reference import all_verbs

SKILL = ".claude/skills/review-memory/SKILL.md"


@pytest.fixture
def project(empty):
    empty.write("AGENTS.md", "# Rules\n\nNever fire wet clay.\n")
    return empty


@pytest.mark.parametrize("client", ["claude", "codex", "copilot", "cursor", "gemini", "opencode"])
def test_it_is_added_only_if_asked_loads_on_demand_and_is_removed(project, client):
    project.do("connect", client)
    connected, queue = project.files(), project.ask("queue")
    [path] = project.do("connect", client, "--review-skill")["files"]
    assert "review-memory" in path and project.ask("queue") == queue
    assert "Do not edit any memory" not in project.run("context", "--profile", client).out
    assert project.do("connect", client)["files"] == []
    project.do("connect", client, "--no-review-skill")
    assert project.files() == connected and project.ask("queue") == queue


def test_it_names_real_tools_and_verbs_and_a_persons_own_version_stays(project):
    project.do("connect", "claude", "--review-skill")
    text = project.read(SKILL)
    assert set(re.findall(r"`memtui (\w+)", text)) < set(all_verbs())
    assert all(f"`{name}`" in text and name in TOOLS for name in ("findings", "heaviest", "propose"))
    project.append(SKILL, "\nAsk Wren first.\n")
    for flag in ("--review-skill", "--no-review-skill"):
        assert "is left as it is" in project.run("connect", "claude", flag, "--yes").err
    assert project.read(SKILL).endswith("Ask Wren first.\n")


def test_the_apps_form_offers_it(project, launch):
    app = launch(project, (80, 24)).run("set-up").type("connect claude\n").sees("Review skill")
    app.press("right", "enter")
    assert project.has(SKILL)
