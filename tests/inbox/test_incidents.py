"""Incidents, and their rules."""

import pytest

RULE = ("--cause", "A key was random.", "--rule", "Derive every key from the order. No exceptions.")


def only(store):
    [incident] = store.ask("incident", "list")
    return incident


def test_a_note_becomes_an_incident_with_the_sections_that_it_has(native):
    native.note("scratch/oops", "Charged twice", "Order 7.\n\n## Root cause\n\nA restart.\n\n## Fix\n\nTBD")
    native.do("incident", "open", "--from", "oops", agent="kim")
    incident = only(native)
    assert incident["sections"] == {"what": "Order 7.", "cause": "A restart.", "fix": None, "rule": None}
    assert (incident["missing"], incident["sources"]) == (["Fix", "Permanent rule"], ["memory:oops"])


def test_a_real_log_becomes_an_incident(real):
    store = real("squad-upstream")
    store.do("incident", "open", "--from", "2026-03-26T17-09-631")
    incident = only(store)
    assert "361" in incident["sections"]["what"] and incident["sources"][0].startswith("file:.squad/log/")


def test_resolving_needs_a_cause_a_rule_and_a_recheck(native):
    name = native.do("incident", "open", "Charged twice", agent="kim")["id"]
    message = native.refusal("incident", "resolve", name)
    assert all(flag in message for flag in ("--cause", "--rule", "--recheck"))
    assert "recheck:" in native.refusal("incident", "set", name, "--status", "resolved", *RULE)
    assert "only a person" in native.refusal(
        "incident", "resolve", name, *RULE, "--recheck", "x", agent="kim"
    )
    native.do("incident", "resolve", "charged-twice", *RULE, "--recheck", "CI run 41")
    assert not only(native)["open"]
    native.do("incident", "set", name, "--status", "open")
    assert only(native)["recheck"] is None


def test_writing_resolved_by_hand_is_not_enough(native):
    native.write("memory/incidents/x.md", "---\nstatus: Resolved\n---\n# Outage\n")
    assert only(native)["open"]
    assert "marked resolved, but lacks: root cause" in native.run("brief").out


def test_setting_a_section_changes_nothing_else(native):
    text = "# Outage\r\n\r\nIntro.\r\n\r\n### Root cause\r\nOld.\r\n\r\n### Timeline\r\nNoon.\r\n"
    native.write("memory/incidents/x.md", text)
    native.do("incident", "set", "x", "--cause", "# Disk\nFull.")
    assert native.read("memory/incidents/x.md") == text.replace("Old.", "\r\n#### Disk\r\nFull.")


@pytest.mark.parametrize("layout", ["native", "squad"])
def test_the_rule_is_followed_from_nowhere_to_enforced_policy(request, layout):
    store = request.getfixturevalue(layout)
    store.write("tests/test_keys.py", "")
    name = store.do("incident", "open", "Charged twice")["id"]
    assert "--rule" in store.refusal("incident", "propose", name)
    store.do("incident", "set", name, *RULE)
    assert only(store)["rule"] == "nowhere"
    proposal = store.do("incident", "propose", name)["id"]
    lesson = store.ask("show", proposal)
    assert "Why: A key was random." in lesson["text"] and f"incident:{name}" in lesson["text"]
    assert (only(store)["rule"], lesson["blockers"]) == ("proposed", [])
    assert "already in the store" in store.refusal("incident", "propose", name)
    store.do("approve", proposal)
    assert only(store)["rule"] == "decision"
    store.do("promote", "derive-every", "--to", "policy", "--enforced-by", "tests/test_keys.py")
    assert only(store)["rule"] == "enforced policy"
    (store.root / "tests/test_keys.py").unlink()
    assert only(store)["rule"] == "advisory policy"


def test_an_incident_that_resembles_an_earlier_one_says_so(native):
    first = native.do("incident", "open", "Customer charged twice", now="2030-05-01T00:00Z")["id"]
    native.do("incident", "open", "Search index is empty", now="2030-05-02T00:00Z")
    assert "like" in native.do("incident", "open", "A subscriber was charged twice")["warnings"][0]
    assert [incident["resembles"] for incident in native.ask("incident", "list")] == [[first], [], []]


@pytest.mark.parametrize(
    ("layout", "path"), [("native", "memory/"), ("squad", ".squad/decisions.md"), ("empty", ".claude/")]
)
def test_from_repeats_to_a_rule_in_force_and_back(request, layout, path):
    store = request.getfixturevalue(layout)
    if layout == "empty":
        store.write("CLAUDE.md", "# Shop\n\nRun the tests first.\n")
    ids = [store.ask("inbox", "send", f"Silent for {hours} h", agent="kim")["id"] for hours in (1, 2, 3)]
    store.do("inbox", "ack", ids[0])
    name = store.do("incident", "open", "--from", ids[1])["id"]
    assert sorted(only(store)["messages"]) == sorted(ids) and store.ask("inbox", "--unread") == []
    assert store.ask("incident", "list", "--no-rule")
    rule = store.do("incident", "promote", name, *RULE)["id"]
    assert store.ask("show", rule)["path"].startswith(path)
    assert only(store)["rule_in_force"] and not store.ask("incident", "list", "--no-rule")
    assert not any("Derive" in item["title"] for item in store.ask("queue"))
    store.do("undo")
    assert (only(store)["rule"], only(store)["sections"]["rule"]) == ("nowhere", None)
    store.do("undo")
    assert (store.ask("incident", "list"), len(store.ask("inbox", "--unread"))) == ([], 2)


def test_an_agent_cites_the_repeats_and_settles_nothing(native):
    ids = [native.ask("inbox", "send", f"Silent for {hours} h", agent="kim")["id"] for hours in (1, 2)]
    name = native.do("incident", "open", "--from", ids[0], agent="kim")["id"]
    assert len(only(native)["sources"]) == len(native.ask("inbox", "--unread")) == 2
    assert "only a person" in native.refusal("incident", "promote", name, *RULE, agent="kim")
    native.do("incident", "cite", name, ids[0])
    assert native.ask("inbox", "--unread") == []
    assert "cites it already" in native.refusal("incident", "cite", name, ids[0])


@pytest.mark.parametrize("owners", ["self_approval: false", "policy: [lee@example.com]"])
def test_a_rule_that_needs_a_second_reviewer_is_proposed_where_they_can_see_it(empty, owners):
    empty.write("CLAUDE.md", "# Shop\n\nRun the tests first.\n")
    empty.write(".memtui/config.yaml", f"format: 1\nowners:\n  {owners}\n")
    name = empty.do("incident", "open", "Charged twice")["id"]
    assert "not in force yet" in empty.do("incident", "promote", name, *RULE)["warnings"][0]
    assert only(empty)["rule"] == "proposed" and "Derive" not in empty.read("CLAUDE.md")
    assert any(b"Derive every key" in text for path, text in empty.files().items() if "scratch" in path)
    assert empty.refusal("incident", "promote", name)


def test_a_rule_that_no_agent_gets_is_not_in_force(empty):
    original = "# Shop\n\n## Rules\n\n- Run the tests first.\n"
    empty.write("CLAUDE.md", original)
    name = empty.do("incident", "open", "Charged twice", *RULE)["id"]
    empty.do("incident", "promote", name, "--into", "claude-md", "--section", "Rules")
    assert only(empty)["rule_in_force"]
    empty.write("CLAUDE.md", original)
    assert only(empty)["rule"] == "nowhere"
    assert "memtui init" in str(empty.do("incident", "promote", name, "--to", "decision")["warnings"])
    assert (only(empty)["rule"], only(empty)["rule_in_force"]) == ("decision", False)
    empty.do("incident", "promote", name, "--enforced-by", "review")
    assert only(empty)["rule_in_force"]
