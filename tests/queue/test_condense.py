"""A short form goes to a layer, and its originals stay on demand."""

import pytest

RUNS = "\n".join(f"Run {number} took a while." for number in range(120))
STUDY = (
    f"## Context\n\nPages were slow.\n\n## Runs\n\n{RUNS}\n\nNever trust one run.\n\n"
    "## Decision\n\nCache prices for a minute."
)
INBOX = ".squad/decisions/inbox/wren-cache.md"
KEPT = ".squad/decisions/on-demand/wren-cache.md"
LEDGER = ".squad/decisions.md"


@pytest.fixture
def team(squad):
    squad.write(INBOX, f"# Cache study\n\n{STUDY}\n")
    return squad


def context(store, profile):
    return store.run("context", "--profile", profile).out


def open_incident(store, title="Checkout was down", rule="Renew certificates a month early."):
    return store.do("incident", "open", title, "--cause", "A certificate ran out.", "--rule", rule)["id"]


def test_the_short_form_loads_and_the_original_is_linked(team):
    before = team.files()
    result = team.do("approve", "wren-cache", "--condense")
    assert team.read(LEDGER).endswith(
        "Cache study\n**By:** wren\n\nCache prices for a minute.\n\n**Why:** Pages were slow.\n\n"
        f"Read when needed: `{KEPT}`\n"
    )
    assert team.files()[KEPT] == before[INBOX]
    assert not team.has(INBOX)
    gained = {shift["path"]: shift["reach_after"] for shift in result["effect"][0]["gained"]}
    assert gained[KEPT] == "linked"
    assert "Never trust one run" in str(result["warnings"])
    assert "Cache study" in team.run("proposals", agent="wren").out.partition("approved")[0]
    team.do("undo")
    assert team.files() == before


def test_the_original_keeps_its_encoding_and_line_ends(team):
    saved = f"# Cache study\n\n{STUDY}".replace("\n", "\r\n").encode("utf-16")
    (team.root / INBOX).write_bytes(saved)
    team.do("approve", "wren-cache", "--condense")
    assert team.files()[KEPT] == saved
    assert "Cache prices for a minute.\n" in team.read(LEDGER)


def test_each_gets_its_own_short_form_unless_one_text_is_given(team):
    entries = team.read(LEDGER).count("\n### ")
    team.do("approve", "--all", "--condense")
    assert team.read(LEDGER).count("\n### ") == entries + 2
    team.do("undo")
    team.do("approve", "--all", "--condense", "--text", "# Speed\nKeep pages small. Why: phones.")
    assert team.read(LEDGER).count("\n### ") == entries + 1
    assert team.read(LEDGER).count("Read when needed") == 2
    assert "Cache prices" not in team.read(LEDGER)
    assert team.ask("queue") == []


def test_a_long_proposal_suggests_condensing_and_a_short_one_does_not(team):
    assert "condense it to save about" in team.run("approve", "wren-cache", "--dry-run", "--why", "x").out
    assert "condense" not in team.run("approve", "wren-compress", "--dry-run").out


def test_the_gates_still_hold(team):
    team.write(INBOX, "# Cache study\n\nCache prices.\n")
    assert "say why" in team.refusal("approve", "wren-cache", "--condense")
    assert "enforce" in team.refusal("approve", "wren-cache", "--condense", "--why", "x", "--to", "policy")
    assert "only a person" in team.refusal("approve", "wren-cache", "--condense", agent="wren")
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    assert "secret" in team.refusal("approve", "wren-compress", "--condense", "--text", f"Use {secret}")
    assert team.run("approve", "wren-cache", "--text", "x").code == 2
    assert team.run("approve", "wren-cache", "--condense", "--text", " ").code == 2


def test_the_short_form_supersedes_what_the_proposal_does(team):
    team.append(LEDGER, "\n### 2030-05-01: No cache\nPrices are read each time.\n")
    team.write(INBOX, f"# Cache study\n\n**Supersedes:** No cache\n\n{STUDY}\n")
    team.do("approve", "wren-cache", "--condense")
    assert "read each time" not in context(team, "squad:wren")
    assert "read each time" in team.read(".squad/decisions-archive.md")


def test_an_entry_that_loads_is_condensed_where_it_stands(team):
    entry = f"### 2030-05-01: Stock\n**What:** Count stock at night.\n\n{RUNS}\n\nNever count twice.\n"
    team.append(LEDGER, f"\n{entry}\n### 2030-05-02: Last\nIt is last.\n")
    before = team.files()
    result = team.do(
        "condense", f"{LEDGER}:{team.read(LEDGER).splitlines().index('### 2030-05-01: Stock') + 1}"
    )
    assert "Never count twice." in team.read(LEDGER).partition("Last")[0]
    assert "Run 40" not in team.read(LEDGER)
    assert team.read(".squad/decisions/on-demand/stock.md") == entry
    for effect in result["effect"]:
        assert not effect["lost"]
        assert not any(shift["is_rule"] for shift in effect["deferred"])
    team.do("undo")
    assert team.files() == before


def test_a_section_of_claude_md_keeps_its_rules(empty):
    story = RUNS.replace("Run", "Trial")
    empty.write("CLAUDE.md", f"# Shop\n\n## Stock\n\n{story}\n\nNever count twice.\n\n## Tax\n\nIt is 20%.\n")
    empty.do("condense", "CLAUDE.md:3")
    assert empty.read("CLAUDE.md") == (
        "# Shop\n\n## Stock\n\nNever count twice.\n\nRead when needed: `.claude/docs/stock.md`\n\n"
        "## Tax\n\nIt is 20%.\n"
    )


def test_an_item_stays_an_item_of_its_list(empty):
    empty.write("CLAUDE.md", "# Shop\n\n## Stock\n\n- One\n- It broke in May. Never count twice.\n- Three\n")
    empty.do("condense", "CLAUDE.md:6")
    assert "- One\n- Never count twice.\n- " in empty.read("CLAUDE.md")


def test_a_proposed_note_stays_where_it_is_and_does_not_expire(native):
    native.note("scratch/cache", "Cache study", STUDY, sources="[commit:abc1234]", created="2030-05-30")
    native.ask("propose", "cache", "--to", "decision", "--why", "It is settled.", agent="wren")
    native.do("approve", "cache", "--condense")
    assert "Read when needed: `memory/scratch/cache.md`" in native.read("memory/decisions/cache-study.md")
    assert STUDY in native.read("memory/scratch/cache.md")
    assert "expires: never" in native.read("memory/scratch/cache.md")
    assert native.ask("queue") == []
    assert "approved" in native.run("proposals", agent="wren").out


def test_a_short_original_is_no_duplicate_of_its_short_form(native):
    text = "Round the tax once for each order.\n\nWhy: the totals were a cent off."
    native.note("workstreams/shop/tax", "Tax", text, sources="[commit:abc1234]")
    assert "no shorter" in str(native.do("condense", "shop/tax")["warnings"])
    assert "duplicate" not in native.run("check").out


def test_a_note_that_asks_to_load_always_gets_a_short_form_that_does(native):
    native.note("workstreams/shop/cache", "Cache study", STUDY, load="always")
    native.do("approve", "--all", "--condense")
    assert native.ask("queue") == []
    assert "memory/workstreams/shop/cache-study.md" in native.loaded("native:shop")
    assert "memory/workstreams/shop/cache.md" not in native.loaded("native:shop")


def test_an_edit_is_approved_whole_in_a_batch_and_refused_alone(native):
    native.note("workstreams/shop/tax", "Tax")
    native.note("workstreams/shop/cache", "Cache study", STUDY, load="always")
    edit = native.ask("propose", "shop/tax", "--text", "# Tax\n\nIt is 20%.", "--why", "New.", agent="wren")
    assert "it is an edit" in native.refusal("approve", edit["id"], "--condense")
    native.do("approve", "--all", "--condense")
    assert "20%" in native.read("memory/workstreams/shop/tax.md")


def test_an_incident_stays_and_its_rule_becomes_a_decision(native):
    incident = open_incident(native)
    before = native.files()
    native.do("condense", incident)
    decision = native.read("memory/decisions/renew-certificates-a-month-early.md")
    assert "**Why:** A certificate ran out." in decision
    assert f"incident:{incident}" in decision
    path = f"memory/incidents/{incident}.md"
    assert f"`{path}`" in decision
    assert native.files()[path] == before[path]


def test_a_private_original_is_never_named_in_a_shared_file(empty):
    empty.write("CLAUDE.md", "# Shop\n")
    empty.write(".gitignore", ".claude/memory/\n")
    empty.write(".claude/memory/MEMORY.md", "- [Small commits](feedback_hush.md) — small\n")
    empty.write(
        ".claude/memory/feedback_hush.md",
        "---\nname: Small commits\ntype: feedback\n---\n"
        "Always keep commits small.\n\n**Why:** Reviews are quick.\n",
    )
    empty.commit_all()
    result = empty.do("condense", "feedback_hush", "--enforced-by", "review")
    assert "into the repository" in str(result["warnings"])
    assert "Always keep commits small." in context(empty, "claude")
    assert empty.ask("queue") == []
    empty.git("add", "--all")
    assert "hush" not in empty.git("diff", "--cached")


def test_the_key_in_the_queue_opens_the_form_and_takes_an_edit(team, launch):
    (team.root / ".squad/decisions/inbox/wren-compress.md").unlink()
    app = launch(team)
    app.press("2")
    app.sees("h condense", "h condenses it to")
    app.press("h")
    app.sees("Cache prices for a minute.", "Pages were slow.", "Never trust one run", "Read when needed")
    app.press("tab", "end")
    app.type(" Not carts.")
    app.press("ctrl+s")
    assert "Cache prices for a minute. Not carts." in team.read(LEDGER)
    assert team.has(KEPT)


def test_the_key_makes_one_entry_of_selected_incidents(native, launch):
    open_incident(native)
    open_incident(native, "Mail was down", "Watch every certificate.")
    app = launch(native)
    app.press("3", "A", "h", "enter")
    [decision] = (native.root / "memory/decisions").iterdir()
    assert decision.read_text().count("Read when needed") == 2


def test_the_key_makes_one_entry_of_notes_selected_among_the_changes(native, launch):
    native.note(
        "workstreams/shop/cache", "Cache study", STUDY, sources="[commit:abc1234]", created="2030-06-14"
    )
    native.note(
        "workstreams/shop/tax", "Tax", "Round tax once.", sources="[commit:abc1235]", created="2030-06-14"
    )
    app = launch(native)
    app.press("4", "A", "h", "enter")
    [decision] = (native.root / "memory/decisions").iterdir()
    assert decision.read_text().count("Read when needed") == 2
