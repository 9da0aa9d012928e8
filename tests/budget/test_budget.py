"""What each profile loads, its ceilings, its growth, and what a change does to it."""

import pytest

from support.store import TODAY

INDEX = ".claude/memory/MEMORY.md"


def context(store, *options, **settings):
    return store.ask("context", *options, **settings)["text"]


def ceilings(store, profile):
    return {row["name"]: row for row in store.ask("budget", "--profile", profile)[0]["ceilings"]}


@pytest.fixture
def team(native):
    native.note("policies/gate", "Lock the gate", "POLICY-TEXT")
    native.note("decisions/oil", "Oil the hinges", "LESSON-TEXT " * 20, kind="lesson")
    native.note("decisions/paint", "Paint in May", "TOPIC-TEXT", when="[painting, doors]")
    native.note("workstreams/yard/state", "Yard", "STATE-TEXT", kind="state", verified=TODAY)
    for day, word in ((TODAY, "TODAY"), ("2030-06-14", "YESTERDAY"), ("2030-06-13", "OLDER")):
        native.note(f"workstreams/yard/log/{day}", f"Log {day}", f"{word}-TEXT " * 40)
    native.note("workstreams/roof/state", "ROOF state", kind="state")
    native.note("workstreams/roof/tiles", "ROOF tiles", kind="lesson", when="painting")
    native.do("task", "add", "TASK-TEXT", "--workstream", "yard")
    native.do("task", "add", "ROOF task", "--workstream", "roof")
    native.do("inbox", "send", "MESSAGE-TEXT", agent="wren")
    native.do("inbox", "send", "ROOF message", "--to", "roof", agent="wren")
    native.do("incident", "open", "The gate blew open", "--rule", "RULE-TEXT")
    return native


def test_the_start_up_read_is_in_order_and_is_what_the_budget_counts(team):
    text = context(team, "--profile", "native:yard")
    parts = [
        "POLICY-",
        "## On demand",
        "LESSON-",
        "STATE-",
        "TODAY-",
        "YESTERDAY-",
        "TASK-",
        "MESSAGE-",
        "RULE-",
    ]
    assert sorted(parts, key=text.index) == parts
    assert not any(word in text for word in ("ROOF", "OLDER-", "TOPIC-"))
    [budget] = team.ask("budget", "--profile", "native:yard")
    assert budget["bytes"] + len(budget["files"]) - 1 == len(text.encode())


def test_a_topic_adds_its_memory_but_not_another_workstreams(team):
    text = context(team, "--profile", "native:yard", "--topic", "Painting")
    assert "TOPIC-TEXT" in text
    assert "ROOF" not in text


def test_a_file_as_topic_adds_the_rules_that_match_it(empty):
    empty.write(".claude/rules/web.md", '---\npaths: ["web/**/*.{ts,tsx}"]\n---\nUse hooks.\n')
    assert "Use hooks" in context(empty, "--topic", "web/a/b.tsx")
    assert "Use hooks" not in context(empty, "--topic", "api/b.py")


def test_an_agent_gets_its_own_messages_and_a_new_workstream_the_shared_memory(team):
    team.do("inbox", "send", "FOR-OTTO", "--to", "otto", agent="wren")
    assert "FOR-OTTO" in context(team, "--workstream", "shed", agent="otto")
    text = context(team, "--workstream", "shed", agent="ivy")
    assert "POLICY-TEXT" in text
    assert not any(word in text for word in ("FOR-OTTO", "STATE-TEXT", "ROOF"))
    team.do("inbox", "ack", "--all")
    assert "MESSAGE-TEXT" not in context(team)


def test_what_is_due_is_marked_in_the_text_and_in_the_index(team):
    text = context(team, "--profile", "native:yard", now="2030-08-01T00:00Z")
    assert "(review due: verify first)\n---\nkind: state" in text
    assert "state.md) (review due: verify first)" in text


def test_over_a_limit_the_least_important_goes_first_and_is_named(team):
    whole = team.ask("context", "--profile", "native:yard")
    shorter = team.ask("context", "--profile", "native:yard", "--max-tokens", str(whole["tokens"] - 50))
    assert [row["title"] for row in shorter["dropped"]] == ["Log 2030-06-14"]
    assert shorter["tokens"] <= whole["tokens"] - 50
    assert "tokens: Log 2030-06-14." in shorter["text"]
    least = context(team, "--profile", "native:yard", "--max-tokens", "1")
    assert "POLICY-TEXT" in least
    assert "STATE-TEXT" not in least
    assert "a policy is never dropped" in least


def test_in_a_file_of_many_the_oldest_entry_is_dropped(squad):
    squad.append(
        ".squad/agents/otto/history.md",
        "### 2030-01-01: Old\n" + "Stale words. " * 60 + "\n\n### 2030-06-01: New\nFresh.\n",
    )
    text = context(squad, "--profile", "otto", "--max-tokens", "150")
    assert "Stale words" not in text
    assert all(word in text for word in ("Fresh.", "Ship on weekdays", "Do good work"))


@pytest.fixture
def long_index(empty):
    lines = [f"- [Note {n}](n{n}.md) — fact {n}\n" for n in range(1, 201)]
    empty.write(INDEX, "".join(lines) + "- [Correction](fix.md) — fact 3 is wrong\n")
    empty.write(".claude/memory/fix.md", "Fact 3 is wrong.\n")
    return empty


def test_the_lost_line_is_named_and_one_change_moves_it_up(long_index):
    result = long_index.run("context")
    assert "\n- [Correction]" not in result.out
    assert 'The first lost line starts with "- [Correction]' in result.out
    assert "not loaded: [Correction](fix.md)" in result.err
    done = long_index.do("raise", "fix")
    assert context(long_index).startswith("- [Correction]")
    assert "Note 200" in done["warnings"][0]
    assert "Note 200" in done["budget"][0]["lost"][0]
    long_index.do("raise", f"{INDEX}:201")
    assert context(long_index).startswith("- [Note 200]")
    assert "at the top" in long_index.refusal("raise", f"{INDEX}:1")


def test_the_app_draws_the_cut_and_raises_the_line(long_index, launch):
    app = (
        launch(long_index)
        .press("6", "t", "tab", "G")
        .sees("✂ cut: 1 line not loaded", "× 201 - [Correction]")
    )
    app.press("escape", "enter", "G", "less_than_sign")
    assert long_index.read(INDEX).startswith("- [Correction]")


@pytest.mark.parametrize(("cap", "kept"), [("25000", 200), ("25000 bytes", 82), ("10 lines", 10)])
def test_an_index_is_measured_in_the_loaders_unit(empty, cap, kept):
    empty.write(".memtui/config.yaml", f"caps:\n  claude.index_size: {cap}\n")
    empty.write(INDEX, ("- " + "測" * 100 + "\n") * 200)
    assert context(empty).count("測" * 100) == kept


def test_a_raised_native_memory_stays_listed_past_the_cap(native):
    native.configure("budgets:\n  index_lines: 3\n")
    for name in "abcde":
        native.note(f"decisions/{name}", f"Choice {name}")
    assert "Choice d" not in context(native)
    native.do("raise", "d")
    assert "Choice d" in context(native)


def test_ceilings_warn_near_their_limit_and_follow_the_config(empty):
    empty.write(INDEX, "- a line\n" * 160)
    for number in range(46):
        empty.write(f".claude/memory/t{number}.md", "word " * (501 if number == 7 else 5))
    usages = ceilings(empty, "claude:project-memory")
    assert [usages[name]["state"] for name in ("index_lines", "topic_files", "fact_words")] == [
        "near",
        "over",
        "over",
    ]
    assert usages["fact_words"]["about"] == ".claude/memory/t7.md"
    empty.write(
        ".memtui/config.yaml",
        "budgets:\n  tokens: 2k\n  topic_files: 10\n"
        "  layouts:\n    claude: {topic_files: 100, fact_words: 0}\n",
    )
    usages = ceilings(empty, "claude:project-memory")
    assert (usages["tokens"]["limit"], usages["topic_files"]["state"]) == (2000, "ok")
    assert "fact_words" not in usages


def test_tool_definitions_count_but_are_not_printed(squad):
    squad.write("tools.json", '[{"name": "weigh"}]')
    squad.write(".memtui/config.yaml", "budgets:\n  tools:\n    squad:wren: tools.json, gone.json\n")
    assert "tools.json" in squad.loaded("wren")
    assert "tools.json" not in squad.loaded("otto")
    result = squad.run("context", "--profile", "wren")
    assert "weigh" not in result.out
    assert "names gone.json" in result.err


@pytest.mark.parametrize(
    ("profile", "path"), [("otto", ".squad/decisions.md"), ("native", "memory/policies/a.md")]
)
def test_growth_is_read_from_git(squad, profile, path):
    squad.configure("")
    squad.note("policies/a", "A rule")
    weights = []
    for _ in range(3):
        squad.append(path, "More words here.\n" * 9)
        squad.commit_all()
        weights.append(squad.ask("budget", "--profile", profile)[0]["tokens"])
    growth = squad.ask("budget", "--profile", profile, "--growth")[0]["growth"]
    assert [point["tokens"] for point in growth] == [*weights, weights[-1]]


def test_a_preview_names_who_grows_and_what_stops_loading(squad):
    preview = squad.run("approve", "wren-compress", "--dry-run").out
    assert "squad:wren and squad:otto  126 → 175 tokens  nothing is lost" in preview
    assert squad.ask("archive", "ship-on", "--dry-run")["budget"][0]["lost"] == ["Ship on weekdays"]


@pytest.mark.parametrize(
    ("path", "text", "profile"),
    [
        (
            ".squad/decisions.md",
            "# Decisions\r\n\r\n### 2030-01-01: Deep\r\nDETAIL\r\n\r\n### 2030-01-02: B\r\nb\r\n",
            "squad:agent",
        ),
        ("CLAUDE.md", "# Rules\n\n## Deep\n\nDETAIL\n\n## B\n\nb\n", "claude"),
        ("memory-bank/progress.md", "# Progress\n\n## Deep\n\nDETAIL\n\n## B\n\nb\n", "cline"),
        (".cursor/rules/deep.mdc", "---\nglobs: *.py\nalwaysApply: true\n---\nDETAIL\n", "cursor"),
    ],
)
def test_a_memory_goes_on_demand_and_comes_back_as_it_was(empty, path, text, profile):
    empty.write(path, text)
    empty.do("load", "deep", "--as", "on-demand")
    assert "DETAIL" not in context(empty, "--profile", profile)
    [memory] = empty.ask("list", "DETAIL")
    assert memory["load"] == "on-demand"
    assert memory["path"] == path or memory["path"] in context(empty, "--profile", profile)
    empty.do("load", memory["path"], "--as", "always")
    assert empty.files() == {path: text.encode()}


def test_the_app_changes_a_native_load(native, launch):
    native.note("decisions/oil", "Oil the hinges", "DETAIL")
    app = launch(native).press(":load")
    assert "DETAIL" in context(native)
    assert native.ask("queue") == []
    app.press(":load")
    assert "DETAIL" not in context(native)
