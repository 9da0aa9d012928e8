"""Each rule finds its problem, leaves a near miss alone, and fixes what is safe."""

import subprocess
import sys

import pytest

from memtui.actions.health.fixers import FIXES
from memtui.queries.health.rules import RULES
from support.effort import only_if_thorough
from support.store import REAL_STORES, Store

FOLDER = ".claude/memory"
INDEX = f"{FOLDER}/MEMORY.md"
STORY = (
    "The kiln must cool for a whole night before anyone opens it. Glaze that meets cold air too soon will "
    "craze, and the batch is lost. The log by the door shows when the last firing ended, so read it first. "
    "Wear the long gloves even when the shelves look cold."
)


def findings_for(store, rule):
    return store.run("check", "--rule", rule, "--json").json


def places(store, rule):
    return [f"{finding['path']}:{finding['line']}" for finding in findings_for(store, rule)]


def fix_and_undo(store, rule):
    """Check that the fix clears the rule and that undo takes it back, then redo it."""
    before = store.files()
    store.do("fix", "--rule", rule)
    assert findings_for(store, rule) == []
    store.do("undo")
    assert store.files() == before
    store.do("redo")


def topic(store, name, text, description="how the workshop does this job"):
    store.write(f"{FOLDER}/{name}.md", f"---\nname: {name}\ndescription: {description}\n---\n{text}\n")


def test_each_rule_has_its_own_place_in_the_order():
    assert len({rule.order for rule in RULES.values()}) == len(RULES)


def test_a_rule_has_a_fix_label_exactly_when_it_has_a_fix():
    retired_again = {name for name, rule in RULES.items() if rule.is_about_review}
    assert {name for name, rule in RULES.items() if rule.fix_label} == set(FIXES) | retired_again


def test_a_missing_file_and_an_unlinked_note_are_two_findings(empty):
    lines = (
        "- [Gone](gone.md)\n- [Kiln](kiln.md)\n<!-- [x](no.md) -->\n- `[y](no.md)` in [its notes](kiln.md)\n"
    )
    empty.write(INDEX, lines)
    topic(empty, "kiln", "See [[glaze]] and [[not-written-yet]].\n```\n[z](no.md)\n```")
    topic(empty, "glaze", "Stir it.")
    topic(empty, "clay", "Keep it wet.")
    assert [(f["rule"], f["path"], f["line"]) for f in empty.ask("check")] == [
        ("broken-link", INDEX, 1),
        ("orphan", f"{FOLDER}/clay.md", 1),
    ]
    empty.do("fix")
    assert (
        empty.read(INDEX) == lines.partition("\n")[2] + "- [clay](clay.md) — how the workshop does this job\n"
    )


def test_a_link_follows_a_file_only_if_git_says_where_it_went(native):
    native.note("decisions/a", "A", "See [b](../scratch/b.md#top).")
    native.note("decisions/c", "C", "See [b](b.md).")
    native.note("scratch/b", "B", STORY)
    native.write("memory/scratch/.gitkeep", "")
    native.write("memory/workstreams/kiln/.gitkeep", "")
    native.commit_all()
    native.git("mv", "memory/scratch/b.md", "memory/workstreams/kiln/b.md")
    native.commit_all()
    native.do("fix", "--rule", "broken-link")
    assert "(../workstreams/kiln/b.md#top)" in native.read("memory/decisions/a.md")
    [guess] = findings_for(native, "broken-link")
    assert (guess["path"], guess["fixable"]) == ("memory/decisions/c.md", False)
    assert "it may now be memory/workstreams/kiln/b.md" in guess["message"]


@pytest.mark.parametrize(
    ("hook", "description", "is_stale"),
    [
        ("the database is version 15", "the database is version 16", True),
        ("run migrations by hand", "never run migrations by hand", True),
        ("the queue runs on Redis", "the queue runs on Postgres", True),
        ("database version 16, and why", "the database is version 16", False),
    ],
)
def test_a_hook_that_disagrees_with_its_topic_is_left_to_a_person(empty, hook, description, is_stale):
    empty.write(INDEX, f"- [DB](db.md) — {hook}\r\n")
    topic(empty, "db", f"{description.capitalize()}.", description)
    assert places(empty, "stale-index-line") == ([f"{INDEX}:1"] if is_stale else [])
    empty.do("fix")
    assert empty.read(INDEX) == f"- [DB](db.md) — {hook}\r\n"


def test_a_generated_index_is_generated_again(native):
    native.note("decisions/a", "A", description="the first wording")
    native.do("tidy")
    native.note("decisions/a", "A", description="the second wording")
    native.note("decisions/b", "B")
    assert places(native, "orphan") == ["memory/decisions/b.md:1"]
    fix_and_undo(native, "stale-index-line")
    assert findings_for(native, "orphan") == []


def test_a_union_merge_leaves_two_lines_for_one_topic(empty):
    empty.write(INDEX, "- [DB](db.md) v15\n- [DB](db.md) v16\n")
    topic(empty, "db", "It is v16.")
    assert places(empty, "merge-leftover") == [f"{INDEX}:2"]


def test_a_vague_description_is_replaced_only_by_the_hook_that_someone_wrote(empty):
    empty.write(
        INDEX, "- [Kiln](kiln_notes.md) — cooling times, gloves\n  and the door log\n- [Glaze](glaze.md)\n"
    )
    topic(empty, "kiln_notes", STORY, "Notes about the kiln")
    topic(empty, "glaze", "Stir the bucket from the bottom.", "Glaze notes")
    topic(empty, "clay", "Keep it wet.")
    assert len(places(empty, "vague-description")) == 2
    empty.do("fix", "--rule", "vague-description")
    assert "cooling times, gloves and the door log" in empty.read(f"{FOLDER}/kiln_notes.md")
    assert places(empty, "vague-description") == [f"{FOLDER}/glaze.md:1"]


def test_only_a_cut_is_an_error(empty):
    empty.write(INDEX, "- a\n" * 170)
    topic(empty, "long", "word " * 501)
    empty.configure("budgets:\n  fact_words: 400\n")
    assert [f["severity"] for f in findings_for(empty, "over-budget")] == ["note", "warning"]
    assert (empty.run("check").code, empty.run("check", "--strict").code) == (0, 1)
    empty.write(INDEX, "- a\n" * 200 + "- the last word\n")
    result = empty.run("check", "--format", "github")
    assert result.code == 1
    assert (
        f"::error file={INDEX},line=201,title=truncated::claude:project-memory does not get 1 line"
        in result.out
    )


def test_a_copy_that_adds_nothing_is_superseded(native):
    native.note("workstreams/kiln/a", "Cooling", STORY + " Ask Mo for the key.", created="2030-06-02")
    native.note("workstreams/kiln/b", "Cool the kiln", STORY.replace(". ", ".\n"), created="2030-06-01")
    native.note("archive/decisions/c", "Archived", STORY)
    native.note("workstreams/kiln/log/2030-06-01", "Log", STORY)
    assert places(native, "duplicate") == ["memory/workstreams/kiln/b.md:1"]
    fix_and_undo(native, "duplicate")
    assert native.ask("show", "kiln/b")["superseded_by"] == ["kiln/a"]


@pytest.mark.parametrize(
    ("rule", "note", "kind"),
    [
        ("Never fire the kiln on Fridays.", "Always fire the kiln on Fridays.", "the opposite"),
        ("Keep the logs for 30 days.", "Keep logs for 90 days.", "another number"),
        ("The service uses Python 3.11.", "The service uses Python 3.12.", "another number"),
        ("Use `pnpm` to install packages.", "Use `yarn` to install packages.", "another choice"),
        ("Never fire the kiln on Fridays.", "Do not fire the kiln on Fridays.", ""),
        ("Fixed 3 cracks in the wall.", "Fixed 4 cracks in the wall.", ""),
    ],
)
def test_conflicts_in_health_and_in_the_queue(native, rule, note, kind):
    native.note("policies/rule", "Rule", rule)
    native.note("workstreams/kiln/note", "Note", note)
    findings = findings_for(native, "conflict")
    assert [f["path"] for f in findings] == (["memory/workstreams/kiln/note.md"] if kind else [])
    assert all(kind in f["message"] and "the policy wins" in f["message"] for f in findings)
    native.do("propose", "note", "--to", "decision", agent="wren")
    assert any("conflict" in warning for warning in native.ask("queue")[0]["warnings"]) == bool(kind)


def test_references_and_enforcement_follow_a_rename(native):
    for name in ("old", "gone", "check"):
        native.write(f"src/{name}.py", f"print('{name}')\n" * 5)
    native.note("decisions/a", "A", "Start in `src/old.py`.\nNot src/never.py.\nWe removed src/gone.py.")
    native.note("decisions/b", "B", "Read src/gone.py.")
    native.note("policies/p", "P", enforced_by="src/check.py")
    native.commit_all()
    native.git("mv", "src/old.py", "src/middle.py")
    native.git("mv", "src/check.py", "src/guard.py")
    native.git("rm", "src/gone.py")
    native.commit_all("Tidy up")
    commit = native.git("rev-parse", "--short", "HEAD").strip()
    native.git("mv", "src/middle.py", "src/new.py")
    native.commit_all()
    renamed, deleted = (finding["message"] for finding in findings_for(native, "stale-reference"))
    assert f"was renamed to src/new.py in {commit}" in renamed
    assert f"src/gone.py was deleted in {commit}" in deleted
    native.do("fix")
    assert "`src/new.py`" in native.read("memory/decisions/a.md")
    assert "enforced_by: src/guard.py" in native.read("memory/policies/p.md")


def test_expired_due_and_doubted_memories(native):
    native.note("scratch/old", "Old", created="2030-01-01")
    native.note("decisions/due", "Due", review="2030-06-01")
    native.note("decisions/stale", "Stale", verified="2025-01-01")
    native.note("decisions/wrong", "Wrong")
    for _ in range(3):
        native.do("used", "wrong", "--failed", agent="wren")
    assert [len(findings_for(native, rule)) for rule in ("expired", "review-due", "doubted")] == [1, 2, 1]
    fix_and_undo(native, "expired")


def test_one_way_links_are_completed_but_never_from_below(native):
    native.note("archive/decisions/a1", "A1", superseded_by="a2")
    native.note("decisions/a2", "A2")
    native.note("decisions/b1", "B1")
    native.note("decisions/b2", "B2", supersedes="b1")
    fix_and_undo(native, "broken-chain")
    assert native.ask("show", "b1")["status"] == "superseded"
    native.note("scratch/coup", "Coup", supersedes="[b2, nothing]")
    assert [finding["fixable"] for finding in findings_for(native, "broken-chain")] == [False, False]


def test_typed_items_become_tasks_and_procedures_stay(native):
    native.note(
        "workstreams/kiln/state", "Kiln", "- [x] Sweep\n- [ ] Order clay\n- [ ] Fix the door", kind="state"
    )
    native.note("policies/firing", "Before each firing", "- [ ] Check the vents")
    fix_and_undo(native, "typed-checklist")
    assert {(t["title"], t["workstream"]) for t in native.ask("task", "list")} == {
        ("Order clay", "kiln"),
        ("Fix the door", "kiln"),
    }
    assert "- [x] Sweep\n- [Order clay](../../tasks/order-clay-" in native.read(
        "memory/workstreams/kiln/state.md"
    )
    assert findings_for(native, "broken-link") == []


def test_a_missing_why_and_a_pasted_tree(native):
    native.note("decisions/bare", "Bare", "Use red clay.")
    native.note("decisions/fine", "Fine", "Use white glaze, because it sells.")
    tree = "".join(f"├── part{number}.py\n" for number in range(6))
    native.note("policies/map", "Map", f"```\n{tree}```")
    native.note("archive/policies/old", "Old map", f"```\n{tree}```")
    assert places(native, "missing-why") == ["memory/decisions/bare.md:1"]
    assert places(native, "derivable") == ["memory/policies/map.md:4"]
    assert native.do("fix", "--rule", "derivable")["id"] is None


def test_a_dismissal_needs_a_reason_and_lasts_until_the_text_changes(squad):
    squad.append(".squad/decisions.md", "\n### 2030-06-01: Red clay\nUse it.\n")
    [finding] = findings_for(squad, "missing-why")
    assert "say why" in squad.refusal("dismiss", finding["id"])
    squad.do("dismiss", finding["id"], "--reason", "Obvious")
    squad.write(".squad/decisions.md", "\n\n" + squad.read(".squad/decisions.md"))
    assert findings_for(squad, "missing-why") == []
    assert [f["id"] for f in squad.ask("check", "--dismissed")] == [finding["id"]]
    squad.append(".squad/decisions.md", "Always.\n")
    assert len(findings_for(squad, "missing-why")) == 1


def test_ids_that_are_made_from_a_message_stay_as_released(empty):
    """If this fails, a message was reworded, and users' dismissals of that finding are lost."""
    lines = [
        "- [Gone](gone.md)",
        "- [DB](db.md) — the database is version 15",
        "- [DB](db.md) — the database is version 16",
        "- The kiln reaches 1,200 degrees in nine hours.",
        "- Never open the kiln on the day of a firing.",
        *(["- a"] * 200),
    ]
    empty.write(INDEX, "\n".join(lines) + "\n")
    topic(empty, "db", "The database is version 16.", "the database is version 16")
    findings = empty.run("check", "--all-rules", "--json").json
    assert {finding["rule"]: finding["id"] for finding in findings} == {
        "truncated": "0f239c3823",
        "merge-leftover": "02585a3aab",
        "stale-index-line": "9680eadc70",
        "broken-link": "498f00333c",
        "over-budget": "4a612e8e10",
        "index-rule": "a30ef3d914",
        "index-content": "e26399492f",
    }


def test_a_reworded_message_keeps_its_released_id(native):
    native.write("memory/scratch/a.md", "---\ntitle: Glaze\njust words\n---\nCool it.\n")
    (native.root / "memory/scratch/b.md").symlink_to("gone.md")
    findings = native.run("check", "--json").json
    assert {finding["rule"]: finding["id"] for finding in findings} == {
        "unreadable": "49a90ea780",
        "bad-frontmatter": "8102b17d92",
    }


def test_an_unknown_rule_gets_a_suggestion(native):
    result = native.run("check", "--rule", "orphans")
    assert (result.code, "did you mean orphan?" in result.err) == (2, True)


def test_in_the_app(native, launch):
    native.note("workstreams/kiln/a", "Cooling", STORY, description="when the door may be opened")
    for name in "bcd":
        native.note(f"scratch/{name}", f"Old {name}", created="2030-01-01")
    native.note("scratch/twin", "Cool the kiln", STORY)
    app = (
        launch(native, (140, 40))
        .sees("Health 1")
        .press("5")
        .sees("⚠ duplicate", "×3", "a: Merge them", " │ ")
    )
    app.press("a").lacks("⚠ duplicate").press("enter", "j", "r").type("Still of use\n").sees("×2")
    app.press(":fix-rule", "enter").sees("All is well").press(":dismissed").sees("Still of use")
    assert native.titles("--status", "expired") == ["Old b"]


def test_rewordings_are_one_group_behind_the_policy_change(native, launch):
    wordings = [
        "Retry failed uploads with a random delay between attempts.",
        "Failed uploads should be retried, with a random delay between the attempts.",
        "Between attempts at failed uploads, wait for a random delay and retry.",
        "Use a random delay between attempts when you retry failed uploads.",
        "Retry uploads that failed; put a random delay between attempts.",
    ]
    texts = [f"Shelf {number} holds {number * 7} pots of the common size." for number in range(74)]
    for number, text in enumerate([*texts[:30], *wordings[:2], *texts[30:], *wordings[2:], "Lock up."]):
        native.note(f"scratch/n{number}", f"Note {number}", text)
        to = "policy" if number == 79 else "decision"
        native.write(f".memtui/proposals/p{number:02}.md", f"---\nsubject: n{number}\nto: {to}\n---\n")
    queue = native.ask("queue")
    assert queue[0]["to"] == "policy"
    assert [(i, item["group"]) for i, item in enumerate(queue) if item["group"]] == [
        (i, "p30") for i in range(31, 36)
    ]
    launch(native).press("2").type("j" * 31).sees("×5", "↳").type(":select-group\n").sees("5 selected")


def test_one_line_of_a_longer_file_is_a_duplicate(real):
    store = real("claude-recommendarr")
    plan = store.do("promote", "feedback_zod_mini", "--to", "policy", "--enforced-by", "review", "--dry-run")
    assert any("CLAUDE.md:17 already says it" in warning for warning in plan["warnings"])


@pytest.mark.parametrize("name", [only_if_thorough("squad-blazor"), "squad-upstream", "adr-govuk"])
def test_on_real_stores_nothing_is_an_error_and_every_fix_can_be_undone(real, name):
    store = real(name)
    before = store.files()
    assert store.run("check").code == 0
    assert store.do("fix")["id"]
    store.do("undo")
    assert store.files() == before


def test_planted_duplicates_are_found(real, tmp_path):
    maker = REAL_STORES.parent / "tools/make-large-store"
    subprocess.run([sys.executable, maker, "native", "2000", tmp_path / "large"], check=True)
    store = Store(tmp_path / "large")
    planted = {frozenset(line.split()) for line in store.read("twins.tsv").splitlines()}
    pairs = {frozenset((finding["path"], finding["other"])) for finding in findings_for(store, "duplicate")}
    assert len(planted & pairs) >= 0.95 * len(planted)


def test_a_reference_link_to_nothing_is_found_in_an_index_with_no_other_broken_link(empty):
    empty.write(INDEX, "- [Kiln](kiln.md)\n- [Glaze][glaze]\n\n[glaze]: glaze.md\n")
    topic(empty, "kiln", STORY)
    assert places(empty, "broken-link") == [f"{INDEX}:4"]


def test_a_config_key_that_names_a_missing_file_is_reported_on_its_line(native):
    native.write(
        ".memtui/config.yaml", "format: 1\nfolder: memory\nbudgets:\n  tools: {claude: [gone.json]}\n"
    )
    assert "config.yaml:3" in native.run("check", "--rule", "bad-config").out
