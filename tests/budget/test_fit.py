"""Fitting a profile to a limit."""

from random import Random

import pytest

from memtui import Curator
from memtui.queries.budget.fit import FitPlan
from support.effort import THOROUGH, only_if_thorough
from support.random_markdown import RandomMarkdown

LEDGER = ".squad/decisions.md"


def entry(day, title, word, count, byline="**By:** Wren"):
    text = " ".join(f"{word} {number}" for number in range(count))
    return f"\n### 2030-{day}: {title}\n{byline}\n{text}\n"


@pytest.fixture
def heavy(squad):
    squad.append(
        LEDGER,
        entry("01-01", "User directive", "order", 200)
        + entry("01-02", "Keep it pinned", "pin", 200)
        + entry("01-03", "Old way", "old", 30, '**Status:** Superseded by "Ship on weekdays"')
        + entry("01-04", "Said once", "echo", 30)
        + entry("01-05", "Said twice", "echo", 31)
        + entry("02-01", "Migration plan", "step", 200)
        + entry("01-06", "Launch plan", "task", 200)
        + entry("03-01", "How retries work", "retry", 250),
    )
    squad.do("pin", "keep-it-pinned")
    return squad


def tokens(store, profile="otto"):
    return store.ask("budget", "--profile", profile)[0]["tokens"]


def fit(store, less, *options):
    return store.do("fit", "--profile", "otto", "--tokens", str(tokens(store) - less), *options)


def lines_of(files):
    return {line.strip() for data in files.values() for line in data.splitlines()}


def test_the_stale_go_first_then_documents_by_use_and_age(heavy):
    moves = fit(heavy, 600, "--dry-run")["moves"]
    assert [move["title"] for move in moves] == ["Old way", "Said once", "Launch plan"]
    assert [move["why"].split()[:2] for move in moves] == [
        ["superseded", "by"],
        ["a", "duplicate:"],
        ["a", "large"],
    ]
    heavy.do("used", "launch-plan", agent="otto")
    assert fit(heavy, 600, "--dry-run")["moves"][-1]["title"] == "Migration plan"
    assert fit(heavy, 600, "--dry-run", "--keep", "migration-plan")["moves"][-1]["title"] == "Launch plan"


def test_nothing_is_lost_and_one_undo_restores_the_bytes(heavy):
    before, limit = heavy.files(), tokens(heavy) - 1900
    fit(heavy, 1900)
    assert tokens(heavy) <= limit
    assert lines_of(before) <= lines_of(heavy.files())
    loaded = heavy.read(LEDGER)
    assert all(
        text in loaded for text in ("order 199", "pin 199", "How retries work — read when needed: .squad/")
    )
    assert heavy.ask("list", "retry", "249")[0]["load"] == "on-demand"
    assert heavy.ask("list", "step", "199")[0]["load"] == "on-demand"
    heavy.do("undo")
    assert heavy.files() == before


def test_a_limit_that_cannot_be_met_says_what_is_in_the_way(heavy):
    refusal = heavy.refusal("fit", "--profile", "otto", "--tokens", "100")
    assert all(text in refusal for text in ("directives", "pinned", "Keep it pinned", "policy", "--partial"))
    assert (
        "would still be"
        in heavy.do("fit", "--profile", "otto", "--tokens", "100", "--partial")["warnings"][0]
    )


def test_under_the_limit_nothing_moves(heavy):
    assert heavy.do("fit", "--tokens", "1,000,000")["id"] is None


def test_a_doubtful_boundary_is_flagged(squad):
    squad.append(LEDGER, entry("01-06", "Launch plan", "task", 200) + "\n### Use tabs\nAlways.\n")
    assert "may belong to it" in fit(squad, 300)["moves"][0]["boundary"]


def test_native_lessons_go_on_demand_and_policies_stay(native):
    native.note("policies/rule", "A rule", "Keep to it. " * 50)
    native.note("decisions/lesson", "A lesson", "Learn this. " * 100, kind="lesson")
    native.do("fit", "--tokens", "300")
    assert native.loaded("native") == ["memory/policies/rule.md", "memory/index.md"]
    assert "load: on-demand" in native.read("memory/decisions/lesson.md")


def test_a_capped_index_is_fitted_with_the_lines_past_its_cut(empty):
    for number in range(210):
        empty.write(f".claude/memory/n{number}.md", f"Note {number}\n")
    empty.write(
        ".claude/memory/MEMORY.md", "".join(f"- [Note {n}](n{n}.md) — about it\n" for n in range(210))
    )
    limit = tokens(empty, "claude:project-memory") - 100
    empty.do("fit", "--tokens", str(limit))
    assert tokens(empty, "claude:project-memory") <= limit


def story(word, count=60):
    return " ".join(f"The {word} run {number} went as planned." for number in range(count))


def context(store, profile):
    return store.ask("context", "--profile", profile)["text"]


def harm(result):
    lost = [shift["text"] for effect in result["effect"] for shift in effect["lost"]]
    return lost + [
        shift["text"] for effect in result["effect"] for shift in effect["deferred"] if shift["is_rule"]
    ]


def test_a_rule_stays_under_its_title_while_its_story_goes(squad):
    rule = "Never retry a payment without its key."
    squad.append(LEDGER, f"\n### 2030-01-06: The double charge\n{story('cart')} {rule} {story('till')}\n")
    result = fit(squad, 500)
    assert not harm(result) and "cart run 7" not in squad.read(LEDGER)
    assert f"The double charge\n\n- The cart run 0 went as planned\n  - {rule}\n" in squad.read(LEDGER)
    assert story("till") in squad.read(".squad/decisions/on-demand/the-double-charge.md")


def test_a_rule_keeps_the_sentence_that_it_refers_to(squad):
    text = f"{story('cart')} The lock file is shared. It must not be deleted. {story('till')}"
    squad.append(LEDGER, f"\n### 2030-01-06: The outage\n{text}\n")
    fit(squad, 500)
    assert "- The lock file is shared. It must not be deleted.\n" in squad.read(LEDGER)


def test_archiving_is_only_for_entries_with_no_rule(squad):
    squad.append(LEDGER, entry("01-06", "Launch plan", "task", 200))
    squad.append(LEDGER, f"\n### 2030-01-07: Keys\n{story('key')}\n\nNever log a key.\n")
    moves = fit(squad, 900, "--to", "archive")["moves"]
    assert {move["title"]: move["to"] for move in moves}.items() >= {
        "Launch plan": "archive",
        "Keys": "on-demand",
    }.items()
    assert "Never log a key." in context(squad, "otto")


def test_a_state_file_loses_its_old_sections_and_its_open_work_last(squad):
    titles = ["Open work", "Week one (2030-01-01)", "Week two (2030-02-01)", "Search shipped"]
    sections = "".join(f"\n## {title}\n\n{story(title[:6].lower())}\n" for title in titles)
    squad.write(".squad/identity/now.md", f"# Focus\n\nShip the cart.\n{sections}")
    order = [move["title"] for move in fit(squad, 1700, "--dry-run", "--partial")["moves"]]
    assert [title for title in order if title in titles] == [titles[3], titles[1], titles[2], titles[0]]
    fit(squad, 1700, "--partial")
    assert all(
        text in context(squad, "otto")
        for text in ("Ship the cart.", "## Open work", "on-demand/open-work.md")
    )


def test_small_entries_share_a_pointer_which_names_what_was_tried(squad):
    for day in range(10, 20):
        squad.append(LEDGER, entry(f"01-{day}", f"Colour {day}", f"shade{day}", 20))
    squad.append(LEDGER, entry("01-21", "Tried a bigger pool", "pool", 20))
    assert not harm(squad.do("fit", "--profile", "otto", "--tokens", "10", "--partial"))
    ledger = squad.read(LEDGER)
    assert ledger.count("on-demand/") == 1 and "- Tried a bigger pool\n" in ledger and "Colour" not in ledger


def test_undated_sections_are_named_by_their_shared_pointer_and_raise_no_finding(empty):
    for name in ("productContext", "techContext"):
        sections = "".join(f"\n## {title}\n\n{story(name + title, 8)}\n" for title in ("Users", "Goals"))
        empty.write(f"memory-bank/{name}.md", f"# {name.removesuffix('Context').title()}\n{sections}")
    empty.do("fit", "--tokens", "10", "--partial")
    assert empty.read("memory-bank/techContext.md") == (
        "# Tech\n\n## More on Tech\n\n- Users\n- Goals\n\nRead when needed: `docs/agents/more-on-tech.md`\n"
    )
    assert not [finding for finding in empty.ask("check") if finding["path"].startswith("memory-bank")]


def test_team_updates_on_adjacent_lines_move_as_entries_and_leave_a_pointer(squad):
    updates = "".join(f"📌 Team update (2030-05-1{day}): {story(f'sync{day}', 3)}\n" for day in range(4))
    squad.append(".squad/agents/wren/history.md", f"\n{updates}")
    result = squad.do("fit", "--profile", "wren", "--tokens", "10", "--partial")
    history = squad.read(".squad/agents/wren/history.md")
    assert not harm(result) and "📌" not in history and "read when needed" in history


def test_the_empty_headings_of_a_template_stay(squad):
    wisdom = "# Wisdom\n\n## Patterns\n\n<!-- Add one entry for each pattern that has proved itself. -->\n"
    squad.write(".squad/identity/wisdom.md", wisdom + "\n## Mistakes\n\n<!-- " + "And so on. " * 30 + "-->\n")
    squad.do("fit", "--profile", "otto", "--tokens", "10", "--partial")
    assert squad.read(".squad/identity/wisdom.md").startswith(wisdom + "\n## Mistakes\n")


def test_a_second_fit_leaves_the_pointers_of_the_first(heavy):
    heavy.do("fit", "--profile", "otto", "--tokens", "10", "--partial")
    assert heavy.do("fit", "--profile", "otto", "--tokens", "10", "--partial")["id"] is None


@pytest.fixture
def indexed(empty):
    lines = ["# Index\n\n## Reader\n"]
    for number in range(20):
        empty.write(f".claude/memory/n{number}.md", f"Cause {number}.\n")
        lines.append(f"- [Fix {number}](n{number}.md) — MERGED, a layout bug in the reader's left pane\n")
    for name in ("zoom", "tabs", "push"):
        empty.write(f".claude/memory/{name}.md", "More.\n")
    lines.append("- [Zoom blur](zoom.md) — UNFIXED, seen on tablets only · [Tabs](tabs.md) — done\n")
    lines.append("- [Pushing](push.md) — never push before the checks pass\n")
    empty.write(".claude/memory/MEMORY.md", "".join(lines))
    return empty


def test_an_index_folds_by_section_and_keeps_its_rules_and_open_titles(indexed):
    assert not harm(indexed.do("fit", "--tokens", "10", "--partial"))
    assert indexed.read(".claude/memory/MEMORY.md") == (
        "# Index\n\n## Reader\n"
        "- [Reader](reader.md) — 22 notes; open or tried: Zoom blur\n"
        "- [Pushing](push.md) — never push before the checks pass\n"
    )
    assert "tablets only · [Tabs](tabs.md) — done\n" in indexed.read(".claude/memory/reader.md")
    assert not [finding for finding in indexed.ask("check") if finding["rule"] == "orphan"]


def test_a_later_fit_adds_to_the_hub_that_the_section_has(indexed):
    indexed.do("fit", "--tokens", "10", "--partial")
    for number in range(8):
        indexed.write(f".claude/memory/m{number}.md", "More.\n")
        indexed.append(".claude/memory/MEMORY.md", f"- [Late {number}](m{number}.md) — a slow page turn\n")
    indexed.append(".claude/memory/MEMORY.md", "- [Fonts](m0.md) — blocked on the vendor's answer\n")
    assert not harm(indexed.do("fit", "--tokens", "10", "--partial"))
    assert "(reader.md) — 30 notes; open or tried: Zoom blur; Fonts\n" in indexed.read(
        ".claude/memory/MEMORY.md"
    )
    assert "[Late 7](m7.md)" in indexed.read(".claude/memory/reader.md")


def test_finished_index_entries_go_before_open_ones(indexed):
    indexed.do("fit", "--tokens", str(tokens(indexed, "claude:project-memory") - 150))
    assert "[Zoom blur](zoom.md) — UNFIXED" in indexed.read(".claude/memory/MEMORY.md")


TREE = "".join(f"├── part{number}/   the code of part {number}\n" for number in range(20))
STEPS = "".join(
    f"{number}. Run step {number} of the release script, and wait for it.\n" for number in range(1, 12)
)
SCOPED = "".join(f"- In `api/`, use the helper number {number} for every query.\n" for number in range(8))
POLICY = f"""# Shop

## Layout

Keep each part in its own folder.

```
{TREE}```

## Releasing

{STEPS}
Never release on a Friday.

## The API

{SCOPED}
## Style

- Use tabs.
"""


@pytest.fixture
def policy(empty):
    empty.write("CLAUDE.md", POLICY)
    empty.write("api/main.py", "")
    return empty


def test_policy_files_are_left_alone_unless_included(policy):
    assert "--include-policy would move" in policy.refusal("fit", "--tokens", "150")
    result = policy.do("fit", "--tokens", "150", "--include-policy")
    assert not result["effect"][0]["lost"]
    assert policy.read("CLAUDE.md") == (
        "# Shop\n\n## Layout\n\nKeep each part in its own folder.\n\n"
        "Read this when you need the file tree: `.claude/docs/layout.md`\n\n"
        "## Releasing\n\nNever release on a Friday.\n\n"
        "Read this when you make a release: `.claude/docs/releasing.md`\n\n"
        "## Style\n\n- Use tabs.\n"
    )
    assert "Keep each part" not in policy.read(".claude/docs/layout.md")
    assert "helper number 7" in policy.ask("context", "--topic", "api/main.py")["text"]


def test_a_task_in_a_headings_brackets_does_not_make_its_rules_a_procedure(empty):
    empty.write("CLAUDE.md", f"# Shop\n\n## Script conventions (also for deployment)\n\n{STEPS}")
    empty.do("fit", "--tokens", "1", "--include-policy", "--partial")
    assert STEPS in empty.read("CLAUDE.md")


def test_a_numbered_list_stays_whole_if_one_of_its_items_is_a_rule(empty):
    stages = "1. The wheel turns.\n2. The glaze must be dry.\n" + "".join(
        f"{number}. The kiln is at stage {number}, which lasts for about {number} hours.\n"
        for number in range(3, 9)
    )
    empty.write(
        "CLAUDE.md", f"# Shop\n\n## Firing\n\nA firing has eight stages:\n\n{stages}\n```\n{TREE}```\n"
    )
    empty.do("fit", "--tokens", "1", "--include-policy", "--partial")
    assert stages in empty.read("CLAUDE.md")
    assert TREE not in empty.read("CLAUDE.md")


def test_a_policys_paragraph_with_a_rule_stays_whole(empty):
    paragraph = f"The kiln {'has a thick wall and a door, ' * 9}too. The flue is new. Do not block it.\n"
    empty.write("CLAUDE.md", f"# Shop\n\n## Kiln\n\n{paragraph}\n```\n{TREE}```\n")
    empty.do("fit", "--tokens", "1", "--include-policy", "--partial")
    assert paragraph in empty.read("CLAUDE.md")
    assert TREE not in empty.read("CLAUDE.md")


def test_a_short_list_stays_whole_and_a_long_one_shows_that_it_is_cut(squad):
    short = "There are two doors:\n- The front one, which must be shut\n- The back one\n"
    shelves = "".join(
        f"- The shelf number {number} has {number} pots on it this week\n" for number in range(30)
    )
    long = f"The shelves are these:\n- The top one, which must be empty\n{shelves}"
    squad.append(LEDGER, f"\n### 2030-01-01: The workshop\n**By:** Wren\n\n{short}\n{long}")
    squad.do("fit", "--tokens", "1", "--partial")
    assert short in squad.read(LEDGER)
    assert "The shelves are these:\n- The top one, which must be empty\n- …\n" in squad.read(LEDGER)
    assert long in squad.read(".squad/decisions/on-demand/the-workshop.md")


def test_a_pasted_decision_is_one_entry_with_its_title(squad):
    document = (
        f"# Wren decision — Kilns\n\n**Date:** 2030-01-01\n**Owner:** Wren\n\n## Outcome\n\n{FACTS * 4}"
    )
    squad.append(LEDGER, f"\n---\n\n{document}")
    assert "Wren decision — Kilns" in squad.titles("--layer", "decision")


def test_shared_rules_are_not_scoped_into_a_folder_that_git_ignores(policy):
    policy.git("init")
    policy.write(".gitignore", ".claude/\n")
    policy.do("fit", "--tokens", "1", "--include-policy", "--partial")
    assert not policy.has(".claude/rules")
    assert TREE not in policy.read("CLAUDE.md")


@pytest.fixture
def over_its_cap(empty):
    maps = [f"## Map {number}\n\n```\n{TREE * 3}```\n\n" for number in range(8)]
    empty.write("AGENTS.md", f"# Shop\n\n{''.join(maps)}## Limits\n\nNever force the door.\n")
    size = len(empty.read("AGENTS.md").encode())
    empty.write(".codex/config.toml", "")
    empty.configure(f"caps:\n  codex.total_size: {size * 3 // 4}\n")
    return empty


def test_a_fit_lets_the_end_of_a_policy_load_though_the_tokens_are_within_the_limit(over_its_cap):
    assert "Never force the door" not in over_its_cap.run("context", "--profile", "codex").out
    assert "--include-policy moves policy text" in over_its_cap.run("fit", "--profile", "codex").err
    over_its_cap.do("fit", "--profile", "codex", "--include-policy")
    assert "Never force the door" in over_its_cap.run("context", "--profile", "codex").out
    assert TREE in over_its_cap.read("AGENTS.md")  # no more has moved than was needed


def test_the_fit_screen_opens_with_the_moves_that_a_cap_needs(over_its_cap, launch):
    launch(over_its_cap).press("F").sees("to spare").press("a", "enter")
    assert TREE in over_its_cap.read("AGENTS.md")
    assert "Never force the door" in over_its_cap.run("context", "--profile", "codex").out


PROBLEM_AND_FIX = "- The pump clogs after each storm.\n- Fix: flush it with clean water.\n"
FACTS = "".join(
    f"- The well number {number} is about {number} metres deep in a dry year.\n" for number in range(9)
)


def test_a_fix_that_stays_in_an_index_keeps_its_problem(empty):
    index = ".claude/memory/MEMORY.md"
    empty.write(index, f"# Memory\n\n## Water\n\n{FACTS}{PROBLEM_AND_FIX}")
    empty.do("fit", "--tokens", "1", "--partial")
    assert PROBLEM_AND_FIX in empty.read(index)
    assert "well number" not in empty.read(index)


def test_a_fix_that_stays_in_a_policy_keeps_its_problem(empty):
    empty.write("CLAUDE.md", f"# Farm\n\n## Water\n\n{FACTS}{PROBLEM_AND_FIX}")
    empty.do("fit", "--tokens", "1", "--include-policy", "--partial")
    assert PROBLEM_AND_FIX in empty.read("CLAUDE.md")
    assert "well number" not in empty.read("CLAUDE.md")


def test_one_short_index_line_gets_no_hub_of_its_own(empty):
    line = "- [Pump](pump.md) — the pump by the north gate, with its model and the day of its service\n"
    empty.write(".claude/memory/pump.md", "It is a green one.\n")
    empty.write(".claude/memory/MEMORY.md", f"# Memory\n\n## Water\n\n{FACTS}\n## Tools\n\n{line}")
    empty.do("fit", "--tokens", "1", "--partial")
    assert line in empty.read(".claude/memory/MEMORY.md")


def test_every_limit_that_can_be_reached_is_reached(empty):
    tools = "".join(
        f"## Tool {number}\n\n- The tool number {number} {'hangs on the wall and is oiled, ' * 6}too.\n\n"
        for number in range(6)
    )
    empty.write(".claude/memory/MEMORY.md", f"# Memory\n\n## Water\n\n{FACTS}\n{tools}")
    empty.write("CLAUDE.md", POLICY)
    snapshot = Curator(empty.root).snapshot
    plan = FitPlan(snapshot, snapshot.profiles[0].name, limit=1)
    smallest = plan.projected(plan.propose(with_policy=True))[0].tokens
    for limit in range(smallest, snapshot.profiles[0].tokens, 5):
        limited = plan.with_limit(limit)
        assert limited.is_met(limited.propose(with_policy=True)), limit


def test_other_moves_make_up_for_one_that_would_lose_something(empty):
    empty.write("docs/well.md", "Never drink from the old well.\n")
    about_the_well = f"- The old well is described in `docs/well.md`, {'and it is very deep, ' * 40}too.\n"
    empty.write(".claude/memory/MEMORY.md", f"# Memory\n\n## Water\n\n{FACTS}\n## Wells\n\n{about_the_well}")
    limit = empty.ask("context")["tokens"] - 60
    result = empty.do("fit", "--tokens", str(limit))
    assert about_the_well in empty.read(".claude/memory/MEMORY.md")
    assert result["effect"][0]["tokens_after"] <= limit


def test_a_fit_with_policy_included_does_not_advise_including_it(policy):
    refusal = policy.refusal("fit", "--tokens", "1", "--include-policy", "--keep", "layout")
    assert "other policy text" in refusal and "--include-policy" not in refusal


def test_a_skill_that_is_in_the_way_is_named(policy):
    policy.write(".claude/skills/pack/SKILL.md", "---\ndescription: Packs an order.\n---\nFold the box.\n")
    assert "pack: its description only" in policy.refusal("fit", "--tokens", "1")


def test_text_that_left_a_policy_comes_back_in_its_place(policy):
    policy.do("fit", "--tokens", "150", "--include-policy", "--partial", "--keep", "the-api")
    policy.do("load", ".claude/docs/layout.md", "--as", "always")
    policy.do("load", ".claude/docs/releasing.md", "--as", "always")
    assert policy.read("CLAUDE.md") == POLICY


DIVIDED = (
    f"# Shop\n\n## Layout\n\n```\n{TREE}```\n\n### Before you push\n\nNever skip the tests.\n\n"
    f"### Wells\n\n{FACTS}\n## Pumps\n\n{FACTS.replace('well', 'pump')}\nNever run one dry.\n\n"
    "## Style\n\n- Use tabs.\n"
)


def test_text_comes_back_among_the_rules_that_stayed(empty):
    empty.write("CLAUDE.md", DIVIDED)
    empty.do("fit", "--tokens", "1", "--include-policy", "--partial")
    empty.append("CLAUDE.md", "- Use short lines.\n")
    empty.do("load", ".claude/docs/pumps.md", "--as", "always")
    empty.do("load", ".claude/docs/layout.md", "--as", "always")
    assert empty.read("CLAUDE.md") == DIVIDED + "- Use short lines.\n"


@pytest.mark.parametrize("new_words", ["well number 3 is dry", "well number 3 is about 3 metres deep. It is"])
def test_text_that_was_edited_on_demand_comes_back_as_edited(empty, new_words):
    empty.write("CLAUDE.md", DIVIDED)
    empty.do("fit", "--tokens", "1", "--include-policy", "--partial")
    moved = ".claude/docs/layout.md"
    empty.write(moved, empty.read(moved).replace("well number 3 is about 3 metres deep", new_words))
    empty.do("load", moved, "--as", "always")
    assert new_words in empty.read("CLAUDE.md") and "Never skip the tests." in empty.read("CLAUDE.md")
    assert "well number 3 is about 3 metres deep in a dry year" not in empty.read("CLAUDE.md")


def proposal(day, subject):
    facts = FACTS.replace("well", subject)
    return (
        f"\n## 2030-01-{day}: Plan for the {subject}\n\n**By:** Wren | **Status:** Proposed\n\n---\n\n"
        f"### Aim of the {subject}\n\n**Scope:** {' '.join(facts.split()[1:70]).replace(' - ', ' ')}. "
        f"Never drain the {subject}.\n\n---\n\n### Facts of the {subject}\n\n{facts}"
    )


def test_the_rules_of_a_proposal_stay_with_its_status(squad):
    squad.append(LEDGER, proposal("11", "pond"))
    squad.do("fit", "--profile", "otto", "--tokens", "1", "--partial")
    ledger = squad.read(LEDGER)
    assert "Never drain the pond." in ledger and "**Status:** Proposed" in ledger
    assert "Facts of the pond" not in ledger


def test_two_divided_entries_come_back_as_they_were_and_nothing_is_called_lost(squad):
    entries = proposal("11", "pond") + proposal("12", "tank")
    squad.append(LEDGER, entries)
    squad.do("fit", "--profile", "otto", "--tokens", "1", "--partial")
    assert "- **Scope**\n" in squad.read(LEDGER)
    for subject in ("tank", "pond"):
        result = squad.do("load", f".squad/decisions/on-demand/plan-for-the-{subject}.md", "--as", "always")
        assert not any("Scope" in str(effect["lost"]) for effect in result["effect"])
    assert entries in squad.read(LEDGER)


def test_a_shared_pointer_names_the_last_day_of_the_notes_that_it_leads_to(squad):
    history = ".squad/agents/otto/history.md"
    notes = "".join(
        f"\n📌 2030-01-0{day}: Moved pump {day} to the shed by the gate.\n" for day in range(1, 7)
    )
    squad.append(history, f"{notes}\n- 2030-01-09T10:00:00Z: Moved the last pump.\n")
    squad.do("fit", "--profile", "otto", "--tokens", "1", "--partial")
    assert "Earlier entries (to 2030-01-09)" in squad.read(history)


def test_the_pointer_to_an_undated_entry_says_that_its_date_is_that_of_the_move(squad):
    history = ".squad/agents/otto/history.md"
    squad.append(history, f"\n## Survey of the wells (complete)\n\n{FACTS}{FACTS.replace('well', 'pump')}")
    squad.do("fit", "--profile", "otto", "--tokens", "1", "--partial")
    assert "Survey of the wells (complete) (moved on this day)" in squad.read(history)


def test_a_file_saved_on_windows_gives_the_same_result(policy):
    policy.do("fit", "--tokens", "150", "--include-policy")
    expected = policy.read("CLAUDE.md")
    policy.do("undo")
    (policy.root / "CLAUDE.md").write_bytes(b"\xef\xbb\xbf" + POLICY.replace("\n", "\r\n").encode())
    policy.do("fit", "--tokens", "150", "--include-policy")
    assert (policy.root / "CLAUDE.md").read_bytes() == b"\xef\xbb\xbf" + expected.replace(
        "\n", "\r\n"
    ).encode()


def test_for_all_profiles_shared_files_go_first(squad):
    squad.append(LEDGER, entry("03-01", "Shared story", "ours", 200))
    squad.append(".squad/agents/wren/history.md", entry("01-01", "Search shipped", "mine", 200))
    limit = str(tokens(squad, "wren") - 100)
    assert [move["title"] for move in squad.do("fit", "--all", "--tokens", limit, "--dry-run")["moves"]] == [
        "Shared story"
    ]
    squad.do("fit", "--all", "--tokens", "300")
    assert max(profile["tokens"] for profile in squad.ask("budget")) <= 300


def test_the_app_opens_a_tree_with_no_question_and_ticks_move_the_meter(heavy, launch):
    app = (
        launch(heavy, (140, 40)).press("6", "F").sees("[-] decisions.md .squad", "to spare · all rules stay")
    )
    app.press("e").type(f"{tokens(heavy, 'wren') - 600}\n").sees("[ ] How retries work")
    meter = app.rows[1]
    app.press("j", "space").sees("[x] How retries work")
    assert app.rows[1] != meter
    app.press("k", ":way").sees("Goes to the archive").press(":way").sees(
        "Goes to .squad/decisions/on-demand/"
    )
    app.press("a").sees("all 3 rules at start still load").press("enter")
    assert "How retries work — read when needed" in heavy.read(LEDGER)


def test_in_the_app_one_key_ticks_all_that_the_policy_offers(policy, launch):
    app = launch(policy, (140, 40)).press("F").sees("[ ] Layout", "[ ] Releasing", "[ ] The API")
    app.press("A").sees("[x] Layout", "19 rules moving").press("a", "enter")
    assert "part7" not in policy.read("CLAUDE.md")


@pytest.mark.parametrize("name", [*map(only_if_thorough, ["apiops", "legacy", "helix"]), "upstream"])
def test_each_real_stores_heaviest_agent_fits(real, name):
    store = real(f"squad-{name}")
    before, profile = store.files(), store.ask("budget")[0]["profile"]
    directives = store.ask("context", "--profile", profile)["text"].count("User directive")
    store.do("fit", "--profile", profile, "--tokens", "10000")
    assert tokens(store, profile) <= 10_000
    assert store.ask("context", "--profile", profile)["text"].count("User directive") == directives
    assert lines_of(before) <= lines_of(store.files())
    store.do("undo")
    assert store.files() == before


@pytest.mark.skipif(not THOROUGH, reason="the store is large")
def test_a_real_store_whose_rules_alone_are_over_the_limit_keeps_them(real):
    store = real("squad-blazor")
    fit = ("fit", "--profile", "squad:colossus", "--tokens", "10000")
    before = store.files()
    assert "In the way: rules" in store.refusal(*fit)
    assert not harm(store.do(*fit, "--partial"))
    assert tokens(store, "squad:colossus") < 13_600
    assert lines_of(before) <= lines_of(store.files())
    store.do("undo")
    assert store.files() == before


@pytest.mark.parametrize("seed", range(6))
def test_a_fit_of_random_files_harms_nothing_and_leaves_no_step_out(squad, seed):
    random = Random(seed)
    for number, path in enumerate(["AGENTS.md", "CLAUDE.md", ".squad/identity/now.md"]):
        squad.write(path, RandomMarkdown(random, first_number=1000 * number).text(25))
    result = squad.do("fit", "--all", "--tokens", "1", "--include-policy", "--partial")
    assert not harm(result)
    assert not [warning for warning in result["warnings"] if warning.startswith("needs-person")]
