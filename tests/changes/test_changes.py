"""What is new since the last look: finding it, keeping it and reverting it."""

import os
import re
from datetime import datetime
from pathlib import Path

import pytest

from support.store import Store

RULES = (
    "# Shop\n\n## Git\n\n- Rebase daily.\n- Never force-push.\n\n## Mail\n\n- Always ask before you send.\n"
)
TRIMMED = "# Shop\n\n## Git\n\n- Rebase daily.\n- The remote is called hub.\n"
HISTORY, LEDGER = ".squad/agents/wren/history.md", ".squad/decisions.md"


def listed(store, *options):
    return [(row["event"], row["title"]) for row in store.ask("changes", *options)["changes"]]


def key_of(store, title, *options):
    return next(row["key"] for row in store.ask("changes", *options)["changes"] if row["title"] == title)


def baselines():
    return list(Path.home().rglob("*.sqlite"))


@pytest.fixture
def shop(empty):
    empty.write("CLAUDE.md", RULES)
    assert listed(empty) == []
    return empty


@pytest.fixture
def auto(empty):
    """The project's auto memory, in the home folder."""
    empty.write("CLAUDE.md", RULES)
    memory = Store(
        Path.home() / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(empty.root)) / "memory"
    )
    memory.write(
        "MEMORY.md", "- [Ovens](ovens.md) — heat\n- [Salt](salt.md) — taste\n- [Tax](tax.md) — rates\n"
    )
    memory.write("salt.md", "---\nname: Salt\ntype: feedback\n---\nNever salt the dough twice.\n")
    for name in ("ovens", "tax"):
        memory.write(f"{name}.md", f"---\nname: {name.title()}\ntype: project\n---\nAll about {name}.\n")
    return memory


def test_lost_rules_come_first_and_each_is_restored_alone(shop):
    shop.write("CLAUDE.md", TRIMMED)
    assert shop.ask("changes")["headline"].endswith("; 2 rules no longer load")
    assert listed(shop) == [
        ("lost", "Never force-push."),
        ("lost", "Always ask before you send."),
        ("changed", "Git"),
        ("removed", "Mail"),
    ]
    shop.do("changes", "--restore", key_of(shop, "Never force-push."))
    assert shop.read("CLAUDE.md") == TRIMMED.replace("daily.\n", "daily.\n- Never force-push.\n")
    shop.do("undo")
    assert len(listed(shop)) == 4

    shop.do("changes", "--keep", key_of(shop, "Mail"), key_of(shop, "Git"), key_of(shop, "Never force-push."))
    assert listed(shop) == [("lost", "Always ask before you send.")]
    shop.do("changes", "--keep")
    assert shop.run("changes").out == "Nothing new since 09:00 today\n"
    assert set(shop.files()) == {"CLAUDE.md"}


def test_the_list_says_who_had_retired_a_text_and_which_notes_are_cut_off(auto, empty):
    empty.do("archive", "CLAUDE.md:6", "--reason", "We rebase")
    empty.do("changes", "--keep")
    empty.write("CLAUDE.md", RULES)
    auto.write("MEMORY.md", "- [Salt](salt.md) — taste\n")
    (auto.root / "tax.md").unlink()
    out = empty.run("changes").out
    assert "archived it on 2030-06-15: We rebase" in out and "nothing leads to 1 note any more" in out
    assert "None" not in out


def test_a_move_a_rename_and_new_line_ends_lose_nothing(shop):
    shop.write("CLAUDE.md", RULES.partition("\n## Mail")[0].replace("\n", "\r\n"))
    shop.write(".claude/rules/mail.md", "## Mail\n\n- Always ask before you send.\n")
    assert listed(shop) == [("moved", "Mail")]
    shop.do("changes", "--keep")
    shop.root.joinpath(".claude/rules/mail.md").unlink()
    shop.write(".claude/rules/post.md", "## Mail\n\n- Always ask before you send.\n- Or call.\n")
    [row] = shop.ask("changes")["changes"]
    assert (row["event"], row["old_path"]) == ("changed", ".claude/rules/mail.md")
    shop.do("changes", "--revert", row["key"])
    assert listed(shop) == [] and not shop.has(".claude/rules/post.md")


def test_a_rule_whose_end_became_a_list_is_not_lost(shop):
    start = "\n## Checks\n\nAlways run these checks before you send"
    shop.write("CLAUDE.md", f"{RULES}{start} `mail/templates/weekly-letter.html`.\n")
    shop.do("changes", "--keep")
    shop.write("CLAUDE.md", f"{RULES}{start}:\n\n- `weekly.html`\n- `monthly.html`\n")
    assert listed(shop) == [("changed", "Checks")]


def test_a_clean_up_of_auto_memory_in_the_home_folder(empty, auto):
    index = auto.read("MEMORY.md")
    assert listed(empty) == []
    auto.write("MEMORY.md", "- [Ovens](ovens.md) — heat\n")
    auto.root.joinpath("tax.md").unlink()
    assert [event for event, _ in listed(empty)] == ["lost", "changed", "removed"]
    assert (
        "nothing that an agent reads leads there"
        in empty.run("changes", key_of(empty, listed(empty)[0][1])).out
    )
    assert ("removed", "Tax") in listed(empty, "--since", "30d")
    empty.do("changes", "--restore", key_of(empty, "Never salt the dough twice."))
    empty.do("changes", "--revert", key_of(empty, "Tax"))
    assert auto.read("MEMORY.md") == index and auto.has("tax.md") and listed(empty) == []


def test_the_first_look_goes_by_file_times_and_stays_until_it_is_kept(empty, auto):
    written = datetime.fromisoformat("2030-06-13T12:00Z").timestamp()
    os.utime(auto.root / "tax.md", (written, written))
    assert listed(empty) == listed(empty) == [("changed", "Tax")]
    assert "earlier text" in empty.refusal("changes", "--revert", key_of(empty, "Tax"))
    empty.do("changes", "--keep")
    assert listed(empty) == []


def test_one_entry_is_kept_or_reverted_and_its_neighbours_stay_new(squad):
    squad.do("changes", "--keep")
    ledger = squad.read(LEDGER)
    squad.write(LEDGER, ledger.partition("\n### 2030-05-20")[0])
    for title in ("Uploads time out", "Fonts load late", "Icons blur"):
        squad.append(HISTORY, f"\n### 2030-06-15: {title}\nWe saw that {title.lower()}.\n")
    squad.do("changes", "--keep", key_of(squad, "Fonts load late"))
    squad.do("changes", "--revert", key_of(squad, "Cache thumbnails for a week"), key_of(squad, "Icons blur"))
    assert squad.read(LEDGER) == ledger and "Icons blur" not in squad.read(HISTORY)
    squad.write(HISTORY, squad.read(HISTORY).replace("fonts load late", "fonts load last"))
    assert listed(squad) == [("added", "Uploads time out"), ("changed", "Fonts load late")]


SKILL = ".github/skills/ship/SKILL.md"
SHIP = "---\nname: ship\ndescription: Ship a release\n---\n# Ship\n\nThe tag comes first.\n"


def test_a_skill_that_is_also_a_note_is_one_row(squad):
    squad.do("changes", "--keep")
    squad.write(SKILL, SHIP)
    assert [event for event, _ in listed(squad)] == ["added"]
    squad.do("changes", "--keep")
    squad.append(SKILL, "The notes come next.\n")
    [row] = squad.ask("changes")["changes"]
    assert (row["event"], row["layer"]) == ("changed", "policy")
    assert "moved" not in squad.run("changes", row["key"]).out
    squad.do("changes", "--revert", row["key"])
    assert squad.read(SKILL) == SHIP and listed(squad) == []
    squad.root.joinpath(SKILL).unlink()
    [row] = squad.ask("changes")["changes"]
    squad.do("changes", "--revert", row["key"])
    assert [path for path in squad.files() if "skills" in path] == [SKILL] and listed(squad) == []


def test_a_persons_own_changes_are_no_news_and_hide_nobody_elses(squad):
    squad.do("changes", "--keep")
    for title in ("Uploads time out", "Icons blur"):
        squad.append(HISTORY, f"\n### 2030-06-15: {title}\nWe saw that {title.lower()}.\n")
    squad.do("archive", "ship-on")
    squad.do("archive", "icons-blur")
    squad.do("add", "My own note")
    assert listed(squad) == [("added", "Uploads time out")]
    squad.do("undo")
    squad.do("undo")
    assert listed(squad) == [("added", "Uploads time out"), ("added", "Icons blur")]


def test_keeping_accepts_and_the_shared_marks_count_as_seen(native):
    native.note("policies/tabs", "Tabs", "Use tabs.")
    native.do("accept")
    assert listed(native) == []
    native.note("policies/tabs", "Tabs", "Use tabs. Four wide.")
    native.note("policies/mail", "Mail", "Ask first.")
    native.note("workstreams/api/limits", "Limits")
    native.do("changes", "--keep", "tabs")
    assert [row["title"] for row in native.ask("queue")] == ["Mail"]
    native.do("accept")
    native.do("review", "api", "--mark")
    assert listed(native) == []
    assert "only a person" in native.refusal("changes", "--keep", agent="kim")


def test_git_stands_in_and_each_branch_has_its_own_look(empty, monkeypatch):
    def commit(day, text):
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(name, f"2030-{day}T09:00Z")
        empty.write("CLAUDE.md", text)
        empty.commit_all()

    commit("01-01", RULES)
    empty.git("branch", "old")
    monkeypatch.setenv("GIT_AUTHOR_NAME", "Robo")
    commit("03-01", RULES + "\n## Tea\n\nIt is green.\n")
    [row] = empty.ask("changes")["changes"]
    assert (row["title"], row["by"], row["date"]) == ("Tea", "Robo", "2030-03-01")
    assert listed(empty, "--since", "2w") == [] and listed(empty, "--since", "old") == [("added", "Tea")]
    empty.do("changes", "--keep")

    empty.git("switch", "old")
    assert listed(empty) == []
    empty.git("switch", "-c", "work", "main")
    commit("06-14", empty.read("CLAUDE.md") + "\n## Cake\n\nIt is dry.\n")
    assert listed(empty) == [("added", "Cake")]
    empty.do("changes", "--keep")
    empty.git("switch", "main")
    assert listed(empty) == []
    empty.git("merge", "work")
    assert listed(empty) == []


def test_a_secret_is_masked_and_a_redaction_clears_the_baseline(native):
    secret = "ghp_" + "k7Qm2Xw9Lr4T" * 3
    assert listed(native) == []
    native.note("scratch/login", "Login", f"The token is {secret}")
    assert secret not in native.run("changes", "login").out + native.run("changes", "--json").out
    native.do("changes", "--keep")
    [baseline] = baselines()
    assert secret.encode() in baseline.read_bytes() and baseline.stat().st_mode & 0o077 == 0
    native.do("redact", "login")
    assert secret.encode() not in baseline.read_bytes() and listed(native) == []


def test_a_baseline_that_is_damaged_or_cannot_be_written_is_reported(shop):
    [baseline] = baselines()
    baseline.write_bytes(b"not a database" * 99)
    assert "was damaged" in shop.ask("changes")["gap"]
    shop.write("CLAUDE.md", TRIMMED)
    assert len(listed(shop)) == 4
    baseline.unlink()
    baseline.mkdir()
    assert "cannot keep your last look" in shop.ask("changes")["gap"]


def test_the_tab(native, launch):
    native.note("policies/git", "Git", "Rebase daily.\n\nNever force-push.")
    native.note("decisions/port", "Port", "Use port 80 for all of the shop's pages.")
    native.note("workstreams/api/limits", "Limits", "100 a minute.")
    native.do("archive", "port", "--reason", "We moved to TLS")
    assert listed(native) == []
    native.note("policies/git", "Git", "Rebase daily.")
    native.note("decisions/port", "Port", "Use port 80 for all of the shop's pages.")
    native.note("workstreams/api/limits", "Limits", "900 a minute.")
    native.note("workstreams/api/junk", "Junk [b]old")
    native.note("scratch/idea", "Idea")

    app = (
        launch(native, stays=True).press("4").sees("Changes 6!", "1 retired text is back", "We moved to TLS")
    )
    app.press("x").sees("1 rule no longer loads", "Junk [b]old").press("r").sees("3 changes since")
    assert "Never force-push." in native.read("memory/policies/git.md")
    assert not native.has("memory/decisions/port.md")
    app.press("A", "a").sees("Nothing new since").press("z").sees("3 changes since")
    app.press(":review").type("api\n").sees("2 changes since", "only api").lacks("Idea")
    app.press("x").sees("100 a minute", "900 a minute").press("a").sees("Mark api reviewed").press("enter")
    assert native.ask("review", "api")["changes"] == [] and listed(native) == [("added", "Idea")]
    app.press("f", "enter").type("soon\n").says("name a git ref").press("escape").sees("1 change since")
