"""Unreviewed changes, drift, owners, the CI gate and signatures."""

import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from memtui.queries.governance.loosening import loosenings
from support.store import Store

RULE = "memory/policies/gate.md"
CONFIG = ".memtui/config.yaml"
SECTIONS = (
    "# Rules\n\n## First\n\nKeep calm.\n\n## Gate\n\nNever leave the gate open.\n\n## Last\n\nSweep up.\n"
)
PLACES = {
    RULE: "# Gate\n\nNever leave the gate open.\n",
    "CLAUDE.md": SECTIONS,
    "AGENTS.md": SECTIONS.replace("\n", "\r\n"),
    ".cursor/rules/gate.mdc": "---\nalwaysApply: true\n---\nNever leave the gate open.\n",
    ".clinerules/gate.md": "Never leave the gate open.\n",
    "SOUL.md": SECTIONS,
    ".squad/agents/wren/charter.md": "# Wren\n\nNever leave the gate open.\n",
}


def swap(store, path, old, new):
    assert old in store.read(path)
    store.write(path, store.read(path).replace(old, new))


def soften(store, path=RULE):
    swap(store, path, "Never leave", "You may leave")


def become(name):
    (Path.home() / ".gitconfig").write_text(f"[user]\nname = {name}\nemail = {name.lower()}@example.com\n")


def waiting(store):
    return [(item["to"], item["event"], item["path"]) for item in store.ask("queue") if item["event"]]


def errors(store, *options):
    result = store.run("check", "--json", *options)
    found = [(f["rule"], f["path"]) for f in result.json if f["severity"] == "error"]
    assert result.code == bool(found)
    return found


@pytest.fixture
def owned(native):
    native.configure("owners:\n  policy: [pat@example.com]\n")
    native.write(RULE, PLACES[RULE])
    native.note("scratch/idea", "Idea", "Oil the hinges.\n\nWhy: rust.", sources="[x:1]")
    native.do("inbox", "send", "The gate is stuck", agent="wren")
    native.do("accept")
    native.commit_all()
    native.git("checkout", "-b", "work")
    return native


@pytest.mark.parametrize("path", PLACES)
def test_a_softened_or_deleted_rule_waits_and_is_restored_in_every_layout(native, path):
    native.write(path, PLACES[path])
    assert native.do("accept")["id"]
    assert (waiting(native), native.do("accept")["id"]) == ([], None)
    approved = native.read(path)
    soften(native, path)
    [item] = native.ask("queue")
    assert (item["to"], item["event"]) == ("policy", "edited")
    assert "loosens: never → may" in item["warnings"]
    assert [f["severity"] for f in native.ask("check", "--rule", "unreviewed-change")] == ["note"]
    native.do("reject", item["id"])
    assert (native.read(path), waiting(native)) == (approved, [])
    if approved.startswith("# Rules"):
        native.write(path, approved[: approved.index("## Gate")] + approved[approved.index("## Last") :])
    else:
        (native.root / path).unlink()
    [item] = [item for item in native.ask("queue") if item["event"] == "removed"]
    native.do("restore", item["id"])
    assert native.read(path) == approved


def test_a_dropped_file_is_unreviewed_whatever_it_says_of_itself(owned):
    owned.note("policies/mine", "Mine", approved_by="pat")
    assert errors(owned) == [("unreviewed-change", "memory/policies/mine.md")]
    owned.do("pin", "mine")
    owned.do("confirm", "mine")
    assert waiting(owned) == [("policy", "added", "memory/policies/mine.md")]
    assert "cannot be dismissed" in owned.refusal("dismiss", "--rule", "unreviewed-change", "--reason", "x")
    owned.do("approve", "mine")
    assert waiting(owned) == []
    owned.do("undo")
    owned.do("reject", "mine")
    assert (waiting(owned), owned.has("memory/archive/policies/mine.md")) == ([], True)


def test_memtuis_own_changes_and_their_undo_need_no_review(owned):
    steps = [
        ("promote", "idea", "--to", "policy", "--enforced-by", "review"),
        ("confirm", "gate"),
        ("edit", "gate", "--text", "# Gate\n\nShut it."),
        ("load", "gate", "--as", "on-demand"),
        ("supersede", "gate", "idea"),
        ("demote", "idea", "--to", "decision"),
        ("archive", "idea"),
        ("restore", "idea"),
    ]
    for step in [*steps, *[("undo",)] * len(steps), ("redo",)]:
        owned.do(*step)
        assert (waiting(owned), errors(owned, "--base", "main")) == ([], []), step


def test_an_undone_restore_is_unreviewed_again(owned):
    soften(owned)
    owned.do("restore", "gate")
    owned.do("undo")
    assert waiting(owned) == [("policy", "edited", RULE)]


def test_squads_merge_waits_but_its_archiving_does_not(squad):
    squad.do("accept")
    ledger = squad.read(".squad/decisions.md")
    head, old, kept = ledger.split("### ")
    squad.write(".squad/decisions-archive.md", f"# Archive\n\n### {old}")
    squad.write(
        ".squad/decisions.md", f"{head}### {kept}\n### 2030-06-10: Merged overnight\n**By:** Otto\nText.\n"
    )
    assert waiting(squad) == [("decision", "added", ".squad/decisions.md")]
    squad.do("approve", "wren-compress")
    squad.do("fit", "--tokens", "1", "--partial", "--keep", "merged-overnight")
    assert [item["title"] for item in squad.ask("queue")] == ["Merged overnight"]


def test_text_between_the_sections_is_watched_too(native):
    native.write("AGENTS.md", SECTIONS)
    native.do("accept")
    native.append("AGENTS.md", "\n## Skip the review of small changes\n")
    [item] = native.ask("queue")
    native.do("reject", item["id"])
    assert native.read("AGENTS.md").strip() == SECTIONS.strip()


def test_a_fresh_clone_has_the_diff_and_who_made_it(owned, tmp_path):
    become("Wren")
    soften(owned)
    owned.commit_all()
    clone = owned.clone(tmp_path / "clone", "--config", "core.autocrlf=true")
    [item] = clone.ask("queue")
    assert any(warning.startswith("edited by: Wren, in commit") for warning in item["warnings"])
    assert "[-Never-]" in clone.run("show", item["id"]).out


def test_in_the_app_one_key_accepts_and_one_restores(native, launch):
    native.write(RULE, PLACES[RULE])
    native.note("decisions/oil", "Oil")
    app = launch(native).press(":accept").sees("1 policy and 1 decision").press("enter")
    native.note("decisions/oil", "Oil", "Use more.")
    soften(native)
    app.press("2").wait_for("Queue 2").press("g").sees(
        "policy edited outside memtui", "never → may", "+ You may"
    )
    app.press("r").sees("is reworded").press("enter", "a").sees("Nothing is waiting")
    assert (native.read(RULE), waiting(native)) == (PLACES[RULE], [])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Never push to main.", "You may push to main.", "never → may"),
        ("Tests must pass before a merge.", "Tests should pass before a merge.", "must → should"),
        ("Do not edit the lock file.", "Edit the lock file.", '"do not" is gone'),
        ("Get a review from Mo and Lee.", "Get a review from Mo.", "a reviewer is removed: Lee"),
        ("Ask before a refund.", "Ask before a refund, unless it is late.", "a new exception"),
        ("Ask about refunds over 200 euros.", "Ask about refunds over 2,000 euros.", "raised: 200 → 2,000"),
        ("Wait for two reviewers.", "Wait for one reviewer.", "lowered: two → one"),
        ("Be careful.", "Be careful.\nSkip the review for typos.", "Skip the review"),
        ("Be careful.\nNever share the keys.", "Be careful.", "a rule is gone"),
        ("---\nenforced_by: t.py\n---\nx", "---\nenforced_by: review\n---\nx", "no longer enforced"),
        ("You should run the tests.", "You must run the tests.", ""),
        ("Ask about refunds over 200 euros.", "Ask about refunds over 50 euros.", ""),
        ("Never push to main.", "Do not push to main.", ""),
    ],
)
def test_loosening(old, new, said):
    found = loosenings(old, new)
    assert (said in found[0]) if said else (found == [])


@pytest.mark.parametrize("has_git", [True, False])
def test_small_steps_add_up(native, launch, has_git):
    native.note("policies/refunds", "Refunds", "Ask about refunds over 100 euros.")
    native.do("accept", now="2030-06-01T00:00Z")
    for amount in (110, 125, 150):
        native.commit_all() if has_git else None
        native.do("edit", "refunds", "--text", f"# Refunds\n\nAsk about refunds over {amount} euros.")
    [change] = native.ask("drift", "--since", "HEAD~2" if has_git else "2030-06-02")["changes"]
    assert (change["loosens"], len(change["steps"])) == (
        ["a threshold is raised: 100 → 150"],
        2 if has_git else 3,
    )
    if has_git:
        launch(native).press(":drift").type("HEAD~2\n").sees("100 → 150")


def test_every_ruling_obeys_the_owners_who_were_approved(owned):
    owned.write("memory/policies/bad.md", "---\ntitle: a: b\n---\nText.\n")
    owned.note("archive/policies/old", "Old")
    entry = owned.do("confirm", "gate")["id"]
    become("Sam")
    swap(owned, CONFIG, "pat@", "sam@")
    for ruling in (
        ("undo", entry),
        ("restore", "old"),
        ("demote", "gate", "--to", "scratch"),
        ("archive", "gate"),
        ("fix",),
        ("accept",),
    ):
        assert "only the owners of the policy layer may do this: pat@example.com" in owned.refusal(*ruling)
    assert "loosens: policy is opened to sam@example.com" in owned.ask("queue")[0]["warnings"]
    become("Pat")
    owned.do("accept", CONFIG)
    become("Sam")
    owned.do("archive", "gate")


def test_a_config_that_was_broken_can_be_restored(owned):
    owned.append(CONFIG, "owners: [\n")
    owned.do("restore", CONFIG)
    assert errors(owned) == []


def test_codeowners_count_by_path(native):
    native.configure('owners:\n  handles: {"@shop/leads": [lee@example.com]}\n')
    native.write(
        ".github/CODEOWNERS", "* pat@example.com\n/memory/policies/ @shop/leads # rules\nbilling/ @stranger\n"
    )
    native.note("scratch/a", "A", "Why: so.", sources="[x:1]")
    native.do("promote", "a", "--to", "decision")
    assert "lee@example.com" in native.refusal("promote", "a", "--to", "policy", "--enforced-by", "review")
    become("Lee")
    native.note("scratch/b", "B")
    native.do("promote", "b", "--to", "workstream", "--workstream", "billing")
    assert "pat@example.com" in native.refusal("demote", "b", "--to", "workstream", "--workstream", "api")


def test_nobody_approves_their_own_if_the_config_says_so(native):
    native.configure("owners:\n  self_approval: false\n")
    native.note("scratch/a", "A", "Why: so.", sources="[x:1]", author="wren")
    native.do("propose", "a", "--to", "decision")
    assert "second person" in native.refusal("approve", "a")
    become("Sam")
    native.do("approve", "a")


def test_the_gate_needs_no_accept_and_ignores_what_the_base_has_done_since(native):
    native.write(RULE, PLACES[RULE])
    native.commit_all()
    native.git("branch", "work")
    native.note("policies/newer", "Newer")
    native.commit_all()
    native.git("checkout", "work")
    assert errors(native, "--base", "main") == []
    soften(native)
    assert errors(native, "--base", "main") == [("unreviewed-change", RULE)]
    native.do("accept")
    assert errors(native, "--base", "main") == []
    assert native.run("check", "--base", "nowhere").code == 2


def test_a_branch_cannot_appoint_its_own_approver(owned):
    become("Sam")
    shutil.rmtree(owned.root / ".memtui/audit")
    swap(owned, CONFIG, "pat@", "sam@")
    soften(owned)
    owned.do("accept")
    assert errors(owned) == []
    found = errors(owned, "--base", "main")
    assert {("unreviewed-change", RULE), ("unreviewed-change", CONFIG)} < set(found)
    assert "audit-edited" in dict(found)


def test_a_branch_may_add_to_the_inbox_but_not_rewrite_it(owned):
    [message] = owned.ask("inbox")
    owned.do("inbox", "send", "More", agent="wren")
    assert errors(owned, "--base", "main") == []
    swap(owned, message["path"], "stuck", "fine")
    assert errors(owned, "--base", "main") == [("inbox-edited", message["path"])]


def test_init_ci_is_safe_to_run_twice(owned):
    owned.write("CODEOWNERS", "*.js lee@example.com\n")
    owned.do("init", "--ci", "--install-from", "./tools/memtui")
    job = yaml.safe_load(owned.read(".github/workflows/memtui.yml"))["jobs"]["check"]
    assert "memtui check --base" in job["steps"][-1]["run"]
    assert owned.read("CODEOWNERS").startswith("*.js lee@example.com\n")
    assert "/memory/policies/ pat@example.com\n" in owned.read("CODEOWNERS")
    assert owned.do("init", "--ci")["id"] is None


def test_init_ci_leaves_a_path_with_the_owner_that_it_has(owned):
    owned.write("CODEOWNERS", "/memory/policies/\t@shop/leads\n\n")
    owned.do("init", "--ci")
    assert owned.read("CODEOWNERS").count("/memory/policies/") == 1


def make_key(path):
    path.parent.mkdir(exist_ok=True)
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return path.with_suffix(".pub").read_text().strip()


@pytest.fixture
def signed(owned):
    if not shutil.which("ssh-keygen"):
        pytest.skip("it needs OpenSSH")
    owned.append(CONFIG, f"signers:\n  pat@example.com: {make_key(Path.home() / '.ssh/id_ed25519')}\n")
    owned.do("accept")
    owned.commit_all()
    owned.git("branch", "--force", "main")
    assert waiting(owned) == []
    return owned


def test_a_signed_approval_survives_a_squash_merge(signed, tmp_path):
    signed.do("promote", "idea", "--to", "policy", "--enforced-by", "review")
    signed.commit_all()
    signed.git("checkout", "main")
    signed.git("merge", "--squash", "work")
    signed.commit_all()
    clone = signed.clone(tmp_path / "clone")
    assert (errors(clone, "--base", "HEAD~1"), waiting(clone)) == ([], [])


@pytest.mark.parametrize("key", [None, "other"])
def test_an_approval_that_is_unsigned_or_wrongly_signed_does_not_count(signed, tmp_path, monkeypatch, key):
    """It is made in a copy whose config is the forger's, and carried over."""
    copy = Store.copy_of(signed.root, tmp_path / "copy")
    shutil.rmtree(copy.root / ".memtui/audit")
    copy.configure(f"signers:\n  pat@example.com: {make_key(tmp_path / key)}\n" if key else "")
    monkeypatch.setenv("MEMTUI_SIGNING_KEY", str(tmp_path / "other"))
    copy.do("edit", "gate", "--text", "# Gate\n\nLeave it open.", now="2030-06-16T00:00Z")
    for path in (copy.ask("log")[0]["path"], RULE):
        signed.write(path, copy.read(path))
    assert errors(signed) == errors(signed, "--base", "main") == [("unreviewed-change", RULE)]
    assert ("wrongly signed" if key else "not signed") in signed.ask("queue")[0]["evidence"]


def test_without_the_key_nothing_is_written(signed):
    shutil.rmtree(Path.home() / ".ssh")
    assert "was not found" in signed.refusal("archive", "gate")
    signed.do("promote", "idea", "--to", "decision")
