"""Memory in subfolders: finding it from the root, and the load of a client that is started there."""

import pytest

from support.store import Store

DEEP = "a/b/c/d/e/f/g"


def listed_paths(store):
    return {memory["path"] for memory in store.ask("list")}


@pytest.fixture
def monorepo(empty):
    empty.write("AGENTS.md", "## Commits\nSign every commit.\n")
    empty.write("services/api/AGENTS.md", "## Api\nVersion every route, and keep the old one for a year.\n")
    empty.write("web/AGENTS.md", "## Web\nUse the grid.\n")
    empty.write("tools/run.sh", "true\n")
    empty.commit_all()
    return empty


def test_a_root_with_no_memory_of_its_own_opens_what_is_at_any_depth(empty):
    paths = {f"{DEEP}/AGENTS.md", "build/AGENTS.md", "café app/AGENTS.md"}
    for path in paths:
        empty.write(path, "## Tests\nRun them.\n")
    empty.commit_all()
    assert listed_paths(empty) == paths


def test_such_a_root_does_not_take_over_the_subfolder_that_is_opened(empty):
    empty.write("shop/AGENTS.md", "## Tests\nRun them.\n")
    empty.commit_all()
    assert [memory["id"] for memory in Store(empty.root / "shop").ask("list")] == ["codex:AGENTS.md#tests"]


def test_new_and_ignored_files_are_found_but_not_those_of_packages_or_other_repositories(monorepo):
    monorepo.write(".gitignore", "mine/\nweb/AGENTS.override.md\n")
    found = {f"{DEEP}/AGENTS.md", "mine/AGENTS.md", "web/AGENTS.override.md"}
    for path in (*found, "node_modules/left/AGENTS.md", "other/AGENTS.md"):
        monorepo.write(path, "## Tests\nRun them.\n")
    Store(monorepo.root / "other").git("init")
    (monorepo.root / "services/api/AGENTS.md").unlink()
    assert listed_paths(monorepo) == {*found, "AGENTS.md", "web/AGENTS.md"}


def test_the_empty_git_folder_of_a_sandbox_is_no_repository(monorepo):
    everything = listed_paths(monorepo)
    for name in (".git", ".agents", ".codex"):
        (monorepo.root / "tools" / name).mkdir()
    assert listed_paths(Store(monorepo.root / "tools")) == everything


def test_outside_git_a_search_that_stops_says_so(empty, monkeypatch):
    empty.write("AGENTS.md", "## Commits\nSign every commit.\n")
    empty.write(f"{DEEP}/AGENTS.md", "## Tests\nRun them.\n")
    assert f"{DEEP}/AGENTS.md" in listed_paths(empty)
    monkeypatch.setattr("memtui.store.project_listing.MAX_FOLDERS", 3)
    assert "a/b/c:1: " in empty.run("check").out


def test_no_memory_found_names_the_stores_below_and_how_to_point_at_a_folder(empty):
    empty.write_squad("team one/.squad")
    empty.write("notes/a.md", "# A note\n\nText.\n")
    empty.commit_all()
    message = empty.run("list").err
    assert "team one'" in message
    assert [store["path"].rpartition("/")[2] for store in empty.ask("stores")] == ["team one"]
    advice = next(line for line in message.splitlines() if "globs:" in line)
    empty.write(".memtui/config.yaml", advice.strip())
    assert listed_paths(empty) == {"notes/a.md"}


@pytest.mark.parametrize("typed", ["web", "web/", "./web", "services/../web"])
def test_from_is_a_folder_as_people_type_it(monorepo, typed):
    assert monorepo.ask("budget", "--from", typed)[0]["from"] == "web"


def test_from_is_relative_to_where_the_command_runs_or_to_the_root(monorepo):
    inside = Store(monorepo.root / "services")
    for typed, folder in {".": "services", "api": "services/api", "web": "web", "..": None}.items():
        assert inside.ask("budget", "--from", typed)[0]["from"] == folder


@pytest.mark.parametrize(
    ("typed", "words"), [("wbe", "no folder called wbe"), ("AGENTS.md", "is a file"), ("..", "is outside")]
)
def test_a_wrong_folder_is_explained(monorepo, typed, words):
    result = monorepo.run("context", "--from", typed)
    assert result.code == 2
    assert words in result.err


def test_the_budget_names_the_heaviest_folder_and_each_that_a_cap_cuts(monorepo):
    assert [folder["from"] for folder in monorepo.ask("budget")[0]["folders"]] == ["services/api"]
    monorepo.write("web/AGENTS.md", "## Web\n" + "Use it.\n" * 5000)
    monorepo.write("tools/AGENTS.md", "## Tools\n" + "aaaaaaaaaaaaaaaa\n" * 2000)
    folders = monorepo.ask("budget")[0]["folders"]
    assert {folder["from"] for folder in folders if folder["cut_lines"]} == {"web", "tools"}
    assert "codex in tools/" in monorepo.run("budget").out


def test_a_client_that_nobody_uses_is_shown_only_on_request(monorepo):
    assert [profile["profile"] for profile in monorepo.ask("budget")] == ["codex"]
    assert "Sign every commit" in monorepo.ask("context", "--profile", "claude")["text"]


def test_the_budget_tab_shows_the_heaviest_folder_and_any_other_on_request(monorepo, launch):
    app = launch(monorepo).press("6").sees("heaviest folders", "codex api/")
    app.press("j").sees("codex in services/api/").press("enter").sees("Api", "Commits").press("escape")
    app.press("f").type("claude\n").type("web\n").sees("on request", "claude in web/")
    app.press("t").sees("Use the grid.").press("F").sees("AGENTS.md web", "all rules stay")


def test_a_subfolder_with_its_own_rules_opens_alone_until_the_project_is_set_up(empty):
    empty.write("AGENTS.md", "## Style\n\nUse tabs.\n")
    empty.write("web/.cursor/rules/order.mdc", "---\nalwaysApply: true\n---\nSort the imports.\n")
    empty.commit_all()
    web = Store(empty.root / "web")
    assert [memory["id"] for memory in web.ask("list")] == ["cursor:.cursor/rules/order.mdc"]
    empty.do("accept")
    assert "cursor:web/.cursor/rules/order.mdc" in [memory["id"] for memory in web.ask("list")]
