"""A row of the queue is blocked exactly when the plan to approve it is."""

import os
import random

import pytest

from memtui import Curator
from memtui.actions.queue.approve import Approve
from memtui.errors import MemtuiError
from memtui.layouts.squad.layout import SquadLayout
from memtui.model.change import Verdict
from memtui.model.proposal import ProposalKind
from support.calls import counting_calls
from support.store import PROPOSAL, Store

SEEDS = range(300 if os.environ.get("THOROUGH") else 20)
PEOPLE = ("pat@example.com", "lee@example.com")
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + "A" * 43
BODIES = (
    *["Retry twice.\n\nWhy: the network is flaky."] * 5,
    "It gives no reason.",
    "Use postgres://app:EXAMPLE-not-real@db/x\n\nWhy: it works.",
    "Some text <!-- hidden -->\n\nWhy: it works.",
)
FOLDERS = ("scratch", "workstreams/api", "decisions", "policies", "archive/decisions")
LEDGER_ENTRY = "2030-05-02-ship-on-weekdays"


def write_settings(store, rng):
    config = "owners:\n"
    config += f"  self_approval: {rng.choice(['true', 'false'])}\n"
    for layer in ("policy", "decision"):
        if rng.random() < 0.25:
            config += f"  {layer}: [{rng.choice(PEOPLE)}]\n"
    if rng.random() < 0.3:
        config += f"  workstreams:\n    api: [{rng.choice(PEOPLE)}]\n"
    if rng.random() < 0.3:
        config += f"signers:\n  {rng.choice(PEOPLE)}: {KEY}\n"
    store.configure(config)
    if rng.random() < 0.4:
        pattern = rng.choice(["/memory/decisions/", "/memory/policies/", "/memory/workstreams/", "/.squad/"])
        store.write(".github/CODEOWNERS", f"{pattern} {rng.choice(PEOPLE)}\n")


def write_unreviewed_changes(store, rng):
    for name in ("edited", "removed"):
        store.note(f"{rng.choice(['policies', 'decisions'])}/{name}", name.title())
    store.do("accept")
    store.append(store.ask("show", "edited")["path"], rng.choice(BODIES))
    (store.root / store.ask("show", "removed")["path"]).unlink()


def write_proposal(store, rng, name, subject):
    keys = {
        "subject": subject,
        "to": rng.choice(["scratch", "workstream", "decision", "decision", "policy", "policy", "nowhere"]),
        "author": rng.choice(["kim", "kim", "Pat Tester"]),
        "workstream": rng.choice(["api", "api", "web", ""]),
        "sources": rng.choice(["[ticket:1]"] * 5 + [""]),
        "enforced_by": rng.choice(["review"] * 5 + ["tests/missing.py", ""]),
        "subject_sha256": rng.choice(["", "", "0" * 64]),
        "supersedes": rng.choice([""] * 8 + ["[note-0]", "[note-1]", "[unknown]", f"[{LEDGER_ENTRY}]"]),
    }
    header = "".join(f"{key}: {value}\n" for key, value in keys.items() if value)
    edit = f"Proposed text:\n\n# Edited\n\n{rng.choice(BODIES)}\n" if rng.random() < 0.15 else ""
    store.write(f".memtui/proposals/{name}.md", f"---\n{header}---\n{edit}")


def write_curation(store, rng):
    action = rng.choice(["archive", "shorten"])
    header = f"action: {action}\nsubjects: [note-{rng.randrange(9)}]\nauthor: kim\nwhy: It is long\n"
    text = f"Proposed text:\n\n# Short\n\n{rng.choice(BODIES)}\n" if action == "shorten" else ""
    store.write(".memtui/proposals/p-curation.md", f"---\n{header}---\n{text}")


def write_native_proposals(store, rng):
    for number in range(8):
        name = f"note-{number}"
        author = rng.choice(["kim", "kim", "Pat Tester"])
        extra = rng.choice(
            [{}] * 6 + [{"load": "always"}, {"supersedes": "note-0"}, {"kind": "[never closed"}]
        )
        store.note(f"{rng.choice(FOLDERS)}/{name}", name, rng.choice(BODIES), id=name, author=author, **extra)
        write_proposal(store, rng, f"p-{number}", rng.choice([name] * 15 + ["unknown"]))
    store.note(
        "workstreams/api/earned",
        "Earned",
        rng.choice(BODIES),
        id="earned",
        kind="lesson",
        sources="[ticket:1]",
    )
    for agent, place in (("kim", "api"), ("lee", "web")):
        use = f"---\nmemory: earned\nagent: {agent}\nworkstream: {place}\n---\n"
        store.write(f".memtui/uses/{agent}.md", use)


def write_squad_proposals(store, rng):
    store.write_squad()
    store.write(".squad/decisions/inbox/otto-retry.md", f"{PROPOSAL}\n{rng.choice(BODIES)}\n")
    write_proposal(store, rng, "p-ledger", LEDGER_ENTRY)
    write_proposal(store, rng, "p-history", "2030-05-10-the-linter-is-slow")
    if rng.random() < 0.25:  # this locks the layout
        store.write(".squad/config.json", '{"stateBackend": "orphan"}')


def write_claude_feedback(store, rng):
    store.write("CLAUDE.md", "# Rules\n\n## Tests\n\nRun them first.\n")
    text = f"---\nname: No mocks\ntype: feedback\n---\nNever mock the database.\n\n{rng.choice(BODIES)}\n"
    store.write(".claude/agent-memory/tester/feedback_mocks.md", text)


def build_store(root, seed):
    rng = random.Random(seed)
    store = Store(root)
    store.configure("")
    if rng.random() < 0.3:
        write_unreviewed_changes(store, rng)
    write_settings(store, rng)
    write_native_proposals(store, rng)
    if rng.random() < 0.5:
        write_squad_proposals(store, rng)
    if rng.random() < 0.4:
        record = f"# 1. Use queues\n\n## Status\n\nProposed\n\n## Context\n\n{rng.choice(BODIES)}\n"
        store.write("docs/adr/0001-use-queues.md", record)
    if rng.random() < 0.4:
        write_claude_feedback(store, rng)
    if rng.random() < 0.1:  # the index cannot be read
        (root / "memory/MEMORY.md").unlink(missing_ok=True)
        (root / "memory/MEMORY.md").mkdir()
    if rng.random() < 0.1:  # a format from the future makes the store read-only
        store.write(".memtui/config.yaml", "format: 99\nfolder: memory\n")
    write_curation(store, rng)
    return store


def blockers_of_plan(curator, proposal):
    try:
        plan = curator.plan(Approve((proposal.id,), expect=(proposal.hash,)))
    except MemtuiError as error:
        return [("unreadable", str(error))]
    return [(check.name, check.message) for check in plan.blockers]


def test_a_row_is_blocked_exactly_when_its_plan_is(tmp_path):
    kinds = set()
    clear_kinds = set()
    blocker_names = set()
    for seed in SEEDS:
        with Curator(build_store(tmp_path / str(seed), seed).root) as curator:
            for row in curator.queue():
                where = f"seed {seed}, {row.proposal.id}"
                expected = blockers_of_plan(curator, row.proposal)
                blockers = [
                    (check.name, check.message) for check in row.checks if check.verdict is Verdict.BLOCKED
                ]
                assert row.is_blocked == bool(expected), where
                # A plan that raises has only its error. Its row also has the blockers found before that.
                assert blockers == expected or blockers[-1:] == expected, where
                kinds.add(row.proposal.kind)
                blocker_names.update(name for name, _ in blockers)
                if not blockers:
                    clear_kinds.add(row.proposal.kind)

    # The stores must be varied enough for the comparison to mean something.
    assert kinds == clear_kinds == set(ProposalKind)
    assert blocker_names >= {
        *("owner", "signature", "self-approval", "secret", "read-only", "unreadable", "status", "move"),
        *("workstream", "provenance", "why", "enforcement", "successor"),
    }


@pytest.mark.parametrize(
    ("path", "text", "blocker"),
    [
        (".github/CODEOWNERS", "/memory/decisions/ lee@example.com\n", "owner"),
        (".memtui/config.yaml", "format: 99\nfolder: memory\n", "read-only"),
    ],
)
def test_a_row_shows_a_blocker_that_depends_on_the_files_written(native, path, text, blocker):
    native.note("scratch/retry", "Retry", BODIES[0], sources="[ticket:1]")
    native.do("propose", "retry", "--to", "decision", agent="kim")
    native.write(path, text)
    with Curator(native.root) as curator:
        [row] = curator.queue()
    assert [check.name for check in row.checks if check.verdict is Verdict.BLOCKED] == [blocker]


def test_a_batch_reads_the_ledger_back_as_often_for_many_proposals_as_for_few(squad, monkeypatch):
    reads = []
    read = SquadLayout.read
    monkeypatch.setattr(SquadLayout, "read", lambda *given: reads.append(given[1]) or read(*given))
    for number in range(8):
        squad.write(
            f".squad/decisions/inbox/otto-{number}.md", f"### Rule {number}\n**By:** Otto\n**Why:** So.\n"
        )
    curator = Curator(squad.root)
    names = tuple(proposal.id for proposal in curator.snapshot.proposals)
    counts = []
    for batch in (names[:2], names):
        reads.clear()
        plan = curator.plan(Approve(batch))
        counts.append(reads.count(".squad/decisions.md"))
    assert counts[0] == counts[1]
    assert len({subject.id for subject in plan.change.subjects}) == len(names)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 5])
def test_a_full_checklist_is_that_of_its_plan(tmp_path, seed):
    with Curator(build_store(tmp_path / "store", seed).root) as curator:
        proposals = curator.snapshot.proposals
        for proposal, checks in zip(proposals, curator.checklists(proposals), strict=True):
            try:
                assert checks == curator.plan(Approve((proposal.id,))).checks
            except MemtuiError as error:
                assert [check.message for check in checks] == [str(error)]


def test_a_full_checklist_works_out_no_effect(squad):
    with Curator(squad.root) as curator, counting_calls() as calls:
        curator.checklists(curator.snapshot.proposals)
    assert calls["budget_checks"]
    assert not calls["effect_between"]
