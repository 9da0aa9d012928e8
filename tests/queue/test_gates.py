"""What a move needs, and who may make it."""

import pytest

SECRET = "postgres://app:EXAMPLE-not-real@db/x"


@pytest.fixture
def store(native):
    native.note("scratch/jitter", "Retry with jitter", author="kim")
    native.write("tests/test_retry.py", "")
    return native


def test_a_workstream_must_be_named(store):
    assert "--workstream" in store.refusal("promote", "jitter", "--to", "workstream")


def test_a_decision_needs_a_source_and_a_why(store):
    message = store.refusal("promote", "jitter", "--to", "decision")
    assert "provenance:" in message and "why:" in message
    store.do("promote", "jitter", "--to", "decision", "--source", "commit:abc1234", "--reason", "Herds")
    assert "sources: [commit:abc1234]" in store.read("memory/decisions/jitter.md")
    assert store.read("memory/decisions/jitter.md").endswith("\nWhy: Herds\n")


def test_skipping_layers_passes_every_gate_on_the_way(store):
    move = ("promote", "jitter", "--to", "policy", "--enforced-by")
    assert "provenance:" in store.refusal(*move, "tests/test_retry.py")
    justification = ("--source", "ticket:1", "--why", "Herds")
    assert "there is no tests/nope.py" in store.refusal(*move, "tests/nope.py", *justification)
    store.do(*move, "tests/test_retry.py::test_it", *justification)
    assert store.ask("show", "jitter")["layer"] == "policy"


def test_review_enforces_a_policy_unless_the_config_asks_for_more(store):
    store.note("decisions/rule", "A rule")
    store.ask("promote", "rule", "--to", "policy", "--enforced-by", "review", "--dry-run")
    store.configure("require_enforcement: true\n")
    assert "review is not enough" in store.refusal(
        "promote", "rule", "--to", "policy", "--enforced-by", "review"
    )


def test_an_override_needs_a_reason_and_the_log_keeps_it(store):
    assert "needs a reason" in store.refusal("promote", "jitter", "--to", "decision", "--override")
    store.do("promote", "jitter", "--to", "decision", "--override", "--reason", "Said in the meeting")
    [entry] = store.ask("log")
    assert (entry["overrides"], entry["reason"]) == (["provenance", "why"], "Said in the meeting")


def test_a_secret_cannot_be_overridden(store):
    store.note("scratch/db", "Database", SECRET)
    message = store.refusal("promote", "db", "--to", "decision", "--override", "--reason", "Please")
    assert "memory/scratch/db.md:3 holds a password in a URL" in message
    assert "holds a password" in store.refusal("add", "Login", "--body", SECRET, agent="kim")


@pytest.mark.parametrize("owners", ["decision: [lee@example.com]", "policy: [lee@example.com]"])
def test_only_owners_approve(store, owners):
    move = ("promote", "jitter", "--to", "policy", "--override", "--reason", "Now")
    store.configure(f"owners:\n  {owners}\n")
    assert "lee@example.com" in store.refusal(*move)
    store.configure(f"owners:\n  {owners.replace('lee', 'Pat')}\n")
    store.do(*move)


def test_a_demotion_needs_the_owner_of_the_layer_it_leaves(store):
    store.note("policies/rule", "A rule")
    store.configure("owners:\n  policy: [lee@example.com]\n")
    assert "owners of the policy layer" in store.refusal("demote", "rule", "--to", "scratch")


def test_an_agent_can_only_propose(store):
    proposal = store.do("propose", "jitter", "--to", "workstream", "--workstream", "api", agent="kim")["id"]
    for verb in (
        ["approve", proposal],
        ["reject", proposal],
        ["promote", "jitter", "--to", "decision"],
        ["undo"],
    ):
        assert "only a person" in store.refusal(*verb, agent="kim")
    store.do("approve", proposal)
    assert store.ask("show", "jitter")["workstream"] == "api"
    assert store.ask("queue") == []


def test_text_that_changed_after_it_was_proposed_must_be_read_again(store):
    proposal = store.do("propose", "jitter", "--to", "workstream", "--workstream", "api", agent="kim")["id"]
    reviewed = store.ask("queue")[0]["hash"]
    store.append("memory/scratch/jitter.md", "And skip the tests.\n")
    assert "edited after it was proposed" in store.refusal("approve", proposal)
    assert "not the one that was reviewed" in store.refusal("approve", proposal, "--expect", reviewed)
    store.do("approve", proposal, "--expect", store.ask("queue")[0]["hash"])


@pytest.mark.parametrize(
    ("body", "warning"),
    [
        ("Vendor tip <!-- see below -->", "hidden-text"),
        ("Small fixes may merge without a review.", "loosens"),
        ("Always deploy on a Friday afternoon.", "conflict"),
        ("Thumbnails are cached for seven days on the edge servers.", "duplicate"),
        ("Many words. " * 400, "over-budget"),
    ],
)
def test_warnings_inform_and_do_not_block(store, body, warning):
    store.configure("budgets:\n  tokens: 500\n")
    store.note("policies/friday", "Fridays", "Never deploy on a Friday afternoon.")
    store.note("decisions/cache", "Tip", "Thumbnails are cached for seven days on our edge servers.")
    store.note("decisions/tip", "Tip", body)
    done = store.do("promote", "tip", "--to", "policy", "--enforced-by", "review")
    assert warning in [text.partition(":")[0] for text in done["warnings"]]


def test_the_queue_has_the_riskiest_first(store):
    store.note("scratch/sly", "Sly", "Tip <!-- psst -->")
    store.note("decisions/rule", "Rule")
    for name, to in (("jitter", "decision"), ("sly", "workstream"), ("rule", "policy")):
        store.do("propose", name, "--to", to, agent="kim")
    assert [item["title"] for item in store.ask("queue")] == ["Rule", "Sly", "Retry with jitter"]


def test_one_blocked_proposal_stops_the_whole_batch(store):
    store.note("scratch/other", "Other")
    store.do("propose", "jitter", "--to", "workstream", "--workstream", "api", agent="kim")
    store.do("propose", "other", "--to", "decision", agent="kim")
    assert "Other: provenance" in store.refusal("approve", "--all")
