"""Who gets each block, and what a plan says that it takes from them."""

from random import Random

import pytest

from memtui.text import sections
from memtui.text.blocks.tree import Kind
from memtui.text.passages import passages_of
from support.effort import THOROUGH
from support.random_markdown import RandomMarkdown
from support.store import Store

MEMORY = ".claude/memory"


@pytest.fixture
def store(empty):
    empty.write(
        "CLAUDE.md", "## Rules\n\n- Never push to main.\n- Style is in `docs/style.md`.\n\n<!-- A note. -->\n"
    )
    empty.write("docs/style.md", "# Style\n\nAlways use tabs.\n")
    empty.write(".claude/rules/web.md", '---\npaths: ["web/**"]\n---\nUse the grid.\n')
    empty.write(f"{MEMORY}/MEMORY.md", "- [Old fixes](hub.md) — by area\n")
    empty.write(f"{MEMORY}/hub.md", "See [one](one.md), [[two]] and three.md.\n")
    for name in ("one", "two", "three", "stray"):
        empty.write(f"{MEMORY}/{name}.md", f"The cause was {name}.\n")
    return empty


def shifts(done, kind, profile="claude:project-memory"):
    return [shift for effect in done["effect"] if effect["profile"] == profile for shift in effect[kind]]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("CLAUDE.md:3", "claude: at start"),
        ("CLAUDE.md:6", "claude: never, as it drops comments"),
        ("web.md", "claude: only for web/**"),
        ("two.md", "claude:project-memory: linked, through MEMORY.md → hub.md → two.md"),
        ("stray.md", "claude: never, as nothing that it loads leads here"),
    ],
)
def test_show_says_who_gets_a_block_and_why(store, name, said):
    assert said in store.run("show", name).out


def test_archiving_a_hub_names_the_notes_that_it_cuts_off(store):
    lost = shifts(store.ask("archive", "hub", "--dry-run"), "lost")
    names = {shift["path"].rpartition("/")[2] for shift in lost}
    assert names == {"MEMORY.md", "hub.md", "one.md", "two.md", "three.md"}


def test_a_rule_in_a_document_is_lost_with_the_line_that_names_it(store):
    lost = shifts(store.ask("archive", "CLAUDE.md:4", "--dry-run"), "lost")
    assert {"path": "docs/style.md", "line": 3, "text": "Always use tabs.", "is_rule": True}.items() <= lost[
        -1
    ].items()


def test_a_new_wrapping_and_a_move_lose_nothing(store):
    assert shifts(store.do("edit", "CLAUDE.md:3", "--text", "* Never **push**\n  to main"), "lost") == []
    done = store.do("load", "CLAUDE.md:1", "--as", "on-demand")
    assert shifts(done, "lost") == []
    assert [shift["is_rule"] for shift in shifts(done, "deferred") if "Never" in shift["text"]] == [True]


def test_a_copy_keeps_a_rule_only_for_the_reader_that_gets_it(store):
    store.write("AGENTS.md", "## Git\n\nNever push to main.\n")
    assert shifts(store.ask("archive", "CLAUDE.md:3", "--dry-run"), "lost")
    store.write(".claude/rules/git.md", "Never push\nto main.\n")
    assert shifts(store.ask("archive", "CLAUDE.md:3", "--dry-run"), "lost") == []


def test_a_line_that_is_pushed_past_the_cap_is_lost_with_its_note(store):
    store.write(
        f"{MEMORY}/MEMORY.md", "".join(f"- Fact {n}.\n" for n in range(199)) + "- [Stray](stray.md)\n"
    )
    done = store.ask("edit", "MEMORY.md:2", "--text", "- Fact 1.\n- One more.", "--dry-run")
    assert [shift["text"] for shift in shifts(done, "lost")] == [
        "- [Stray](stray.md)",
        "The cause was stray.",
    ]


def test_the_preview_leads_with_the_effect_and_shows_moved_text_once(store):
    preview = store.run("archive", "CLAUDE.md:3", "--dry-run").out
    assert preview.splitlines()[2] == '    ✗ 1 rule is lost: "Never push to main."'
    assert preview.count("- Never push to main.") == 1


def test_a_tidy_leaves_what_would_cut_off_a_note(native):
    native.note("scratch/detail", "Detail", "Still true.", expires="never")
    native.note("scratch/stale", "Stale", created="2030-01-01")
    native.write("AGENTS.md", "## Notes\n\nThe story is in `memory/scratch/story.md`.\n")
    native.note("scratch/story", "Story", "See `memory/scratch/detail.md`.", created="2030-01-01")
    done = native.do("tidy")
    assert done["summary"] == "Tidy: archive 1"
    assert "needs-person" in done["warnings"][0] and native.has("memory/scratch/story.md")


def test_a_fix_that_would_lose_something_is_left_for_a_person(native):
    native.write("AGENTS.md", "## Notes\n\nThe story is in `memory/scratch/story.md`.\n")
    native.note("scratch/story", "Story", "See `memory/scratch/detail.md`.", created="2030-01-01")
    native.note("scratch/detail", "Detail", "Still true.", expires="never")
    native.note("scratch/stale", "Stale", created="2030-01-01")
    assert "codex would lose" in native.do("fix", "--rule", "expired")["warnings"][0]
    assert not native.has("memory/scratch/stale.md")
    assert "Only a person" in native.refusal("fix", "memory/scratch/story.md", "--rule", "expired")
    native.do("fix", "memory/scratch/story.md", "--rule", "expired", "--anyway")
    assert not native.has("memory/scratch/story.md")


def test_a_file_that_the_released_version_cut_at_other_lines_is_still_approved(empty, monkeypatch):
    empty.write(
        "AGENTS.md", "## Mine\nUse tabs.\n\n<!-- BEGIN:tool -->\n## Theirs\nRead.\n<!-- END:tool -->\n"
    )
    with monkeypatch.context() as released:
        spans = [sections.Span(0, 4, "Mine"), sections.Span(4, 7, "Theirs")]
        released.setattr(sections, "sections", lambda content: spans)
        empty.do("accept")
    empty.write("AGENTS.md", empty.read("AGENTS.md"))
    assert [memory["line"] for memory in empty.ask("list")] == [1, 5]
    assert empty.ask("queue") == []
    empty.do("edit", "AGENTS.md:2", "--text", "Use spaces.")
    assert empty.ask("queue") == []
    empty.write("AGENTS.md", empty.read("AGENTS.md").replace("Read.", "Skip."))
    assert [item["title"] for item in empty.ask("queue")] == ["Theirs"]


# Properties, over random files and actions


def random_store(root, random):
    store = Store(root)
    store.write("CLAUDE.md", RandomMarkdown(random).text(8))
    store.write("AGENTS.md", RandomMarkdown(random, first_number=1000).text(6))
    store.write(".squad/identity/now.md", RandomMarkdown(random, first_number=2000).text(6))
    return store


def random_row(store, random):
    rows = store.ask("outline", random.choice(store.ask("list", "--load", "always"))["id"])
    return random.choice(rows)


def contexts(store):
    names = [profile["profile"] for profile in store.ask("budget")]
    return {name: store.ask("context", "--profile", name)["text"] for name in names}


def words(line):
    return " ".join(word for word in line.replace("#", " ").split() if any(map(str.isalpha, word)))


@pytest.mark.parametrize("seed", range(40 if THOROUGH else 5))
def test_each_line_that_leaves_a_context_is_named_in_the_effect(tmp_path, seed):
    random = Random(seed)
    store = random_store(tmp_path, random)
    before = contexts(store)
    for _ in range(4):
        place = random_row(store, random)["place"]
        action = random.choice(
            [
                ["archive", place],
                ["archive", place, random_row(store, random)["place"]],
                ["edit", place, "--text", f"Something else, {random.random()}."],
                ["shorten", place, "--text", f"A short form, {random.random()}."],
                ["load", place, "--as", "on-demand"],
                ["reorder", place, "--down"],
                ["demote", place, "--to", "scratch"],
            ]
        )
        result = store.run(*action, "--yes", "--json")
        assert result.code in (0, 1), result.out
        after = contexts(store)
        for profile, old in before.items():
            done = result.json if result.code == 0 else {"effect": []}
            lowered = shifts(done, "lost", profile) + shifts(done, "deferred", profile)
            named = words(" ".join(shift["text"] for shift in lowered))
            remaining = words(after.get(profile, ""))
            for line in old.splitlines():
                is_only_a_fence = line.strip().startswith(("```", "~~~"))
                assert is_only_a_fence or words(line) in remaining or words(line) in named, (action, line)
        before = after


def block_facts(content):
    """What each passage is, with the headings and the item that it stands below."""
    return [
        (passage.kind, passage.text, passage.headings, passage.lead_in)
        for passage in passages_of(content)
        if passage.kind not in (Kind.SECTION, Kind.TABLE)
    ]


@pytest.mark.parametrize("seed", range(40 if THOROUGH else 4))
def test_removing_one_block_changes_no_other(tmp_path, seed):
    random = Random(seed)
    store = Store(tmp_path)
    content = RandomMarkdown(random).text(14)
    if seed % 2:  # as people write it, with few blank lines
        content = content.replace("\n\n#", "\n#").replace("\n\n```", "\n```").replace("```\n\n", "```\n")
    store.write("AGENTS.md", content)
    rows = store.ask("outline", "AGENTS.md")
    for row in random.sample(rows, 6):
        store.write("AGENTS.md", content)
        text = store.ask("show", row["place"])["text"]
        store.do("archive", row["place"])
        left = store.read("AGENTS.md")
        others = [facts for facts in block_facts(content) if facts[1] not in text]
        kept = [facts for facts in block_facts(left) if facts[1] not in text and facts[1] != "<!-- -->"]
        assert [facts[:2] for facts in kept] == [facts[:2] for facts in others], row
        # A heading in a generated region also ends the section that stands before the region.
        may_change_headings = row["generated"] or "<!-- BEGIN" in text or text.startswith("# ")
        for new, old in zip(kept, others, strict=True):
            assert old[0] is Kind.TAG or may_change_headings or new[2:] == old[2:], (row["place"], old, new)
        assert "\n\n\n" not in left and left.count("<!-- BEGIN") == left.count("<!-- END") == content.count(
            "BEGIN"
        )


def test_a_file_that_is_read_through_a_link_has_the_reach_of_that_link(store):
    store.write("api/NOTES.md", "## Api\n\n- Never guess.\n- Use uv.\n")
    (store.root / "api/CLAUDE.md").symlink_to("NOTES.md")
    assert "claude: only in api/" in store.run("show", "api/CLAUDE.md:3").out
    assert [shift["text"] for shift in shifts(store.do("archive", "api/NOTES.md:3"), "lost")] == [
        "- Never guess."
    ]
    assert (store.root / "api/CLAUDE.md").is_symlink()


def test_a_line_that_leaves_a_list_of_work_items_is_not_called_a_lost_block(demo):
    preview = demo.run("approve", "p-keys", "--dry-run").out
    assert '1 line leaves the list of rules from incidents: "Derive each idempotency key' in preview
    assert "block is lost" not in preview
    assert "reworded" not in preview


def test_profiles_that_lose_different_rules_of_one_length_each_get_a_line(empty):
    empty.write("CLAUDE.md", "# Rules\n\n- Never push to main.\n- Use tabs.\n")
    empty.write("AGENTS.md", "# Rules\n\n- Never skip the test.\n- Use tabs.\n")
    preview = empty.run("archive", "CLAUDE.md:3", "AGENTS.md:3", "--dry-run").out
    assert '1 rule is lost: "Never push to main."' in preview
    assert '1 rule is lost: "Never skip the test."' in preview


def test_a_path_with_backslashes_names_that_file_and_not_one_at_the_top(empty):
    empty.write("CLAUDE.md", "# Shop\n\n## Docs\n\nSee `docs\\kiln\\README.md`.\n\n## Style\n\nUse tabs.\n")
    empty.write("README.md", "Never read this.\n")
    empty.write("docs/kiln/README.md", "Never open a hot kiln.\n")
    [effect] = empty.do("archive", "CLAUDE.md:3", "--reason", "Old")["effect"]
    assert {lost["path"] for lost in effect["lost"]} == {"CLAUDE.md", "docs/kiln/README.md"}
