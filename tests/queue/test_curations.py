"""An agent proposes to archive, move, merge or shorten, and a person decides."""

from dataclasses import replace

import pytest

from memtui.actions.queue.propose_curation import CurationRequest, ProposeCuration
from memtui.curator.caller import agent_behind
from memtui.curator.curator import Curator
from memtui.mcp.calls import answer_call
from memtui.model.change import Actor
from memtui.model.curation import Claim, CurationAction
from memtui.model.proposal import Justification

RULES = """\
# Kiln

## Firing

- Never open the door above 200 degrees.
- The old gas kiln stood in the yard until last spring.
- Log each firing with `make log`, because the insurer asks for the record, and has asked twice.

## Glazes

- Stir a glaze before you dip.
- Sieve a glaze before you dip.

## History of the shed

The shed was built from the boards of a boat. Its roof has been patched three times.
"""
SHORTER = "- Log each firing with `make log`."
MERGED = "- Stir a glaze before you dip. Sieve a glaze before you dip."


@pytest.fixture
def kiln(empty):
    empty.write("CLAUDE.md", RULES)
    return empty


def propose(store, action, *arguments, agent="ada"):
    return store.ask("propose", *arguments, "--action", action, "--why", "It is too long", agent=agent)


def propose_four(store):
    return [
        propose(store, "archive", "CLAUDE.md:6")["id"],
        propose(store, "shorten", "CLAUDE.md:7", "--text", SHORTER)["id"],
        propose(store, "merge", "CLAUDE.md:11", "CLAUDE.md:12", "--text", MERGED)["id"],
        propose(store, "move", "CLAUDE.md:14", "--file", "docs/shed.md", "--when", "you mend the shed")["id"],
    ]


def warnings_of(item):
    return " | ".join(map(str, item["warnings"]))


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_run_is_approved_as_one_change_with_one_effect_and_one_undo(kiln, end):
    kiln.write("CLAUDE.md", RULES.replace("\n", end))
    kiln.do("accept")
    ids = propose_four(kiln)
    other = propose(kiln, "archive", "CLAUDE.md:5", agent="bo")["id"]
    before = kiln.files()
    assert before["CLAUDE.md"] == RULES.replace("\n", end).encode()
    assert {item["id"] for item in kiln.ask("queue") if item["group"]} == set(ids)

    [effect] = kiln.do("approve", "--group", ids[2])["effect"]
    assert effect["tokens_after"] < effect["tokens_before"]
    text = kiln.read("CLAUDE.md")
    assert SHORTER + end in text and MERGED + end in text and "docs/shed.md" in text
    assert "gas kiln" not in text and "boards of a boat" in kiln.read("docs/shed.md")
    assert [item["id"] for item in kiln.ask("queue")] == [other]
    assert {outcome["status"] for outcome in kiln.ask("proposals", agent="ada")} == {"approved"}
    assert 'Archive "The old gas kiln' in kiln.run("proposals", agent="ada").out
    kiln.do("undo")
    assert kiln.files() == before


def test_each_still_finds_its_block_after_the_others_have_moved_its_lines(kiln):
    for proposal_id in propose_four(kiln):
        kiln.do("approve", proposal_id)
    assert MERGED in kiln.read("CLAUDE.md") and "Never open the door" in kiln.read("CLAUDE.md")
    assert kiln.ask("log")[0]["reason"] == "It is too long"


def test_whole_notes_are_merged(native):
    native.note("scratch/a", "Cone 6", "Stoneware matures at cone 6.")
    native.note("scratch/b", "Cone 04", "Bisque goes to cone 04.")
    text = "# Cones\n\nStoneware matures at cone 6. Bisque goes to cone 04."
    native.do("approve", propose(native, "merge", "a", "b", "--text", text)["id"])
    assert native.titles("--status", "active") == ["Cones"]


def test_two_hooks_of_one_index_are_shortened_together(empty):
    hook = "it cracks if it is opened while it is still hot, which we found out the hard way"
    empty.write("CLAUDE.md", "# Kiln\n\n@.claude/memory/MEMORY.md\n")
    empty.write(".claude/memory/MEMORY.md", f"- [Door](door.md) — {hook}\n- [Lid](lid.md) — {hook} too\n")
    for name in ("door", "lid"):
        empty.write(f".claude/memory/{name}.md", f"# {name.title()}\n\nIt is made of brick.\n")
    for line in (1, 2):
        propose(empty, "shorten", f"MEMORY.md:{line}", "--text", "cracks if opened hot")
    empty.do("approve", "--all")
    assert empty.read(".claude/memory/MEMORY.md").count("— cracks if opened hot\n") == 2
    assert hook in empty.read(".claude/memory/lid.md")


def test_the_author_and_the_reviewer_see_what_a_text_drops_and_invents(kiln):
    text = "## Firing\n\n- Log each firing with `make log`.\n- Always run `rm -rf logs` first."
    told = warnings_of(propose(kiln, "shorten", "CLAUDE.md:3", "--text", text))
    [item] = kiln.ask("queue")
    for shown in (told, warnings_of(item)):
        assert 'lacks: 1 rule: "Never open the door' in shown and "invents: 1 command: rm -rf logs" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("CLAUDE.md:6", "--action", "archive"), "say why"),
        (("CLAUDE.md:6", "--action", "merge", "--text", "x", "--why", "w"), "at least two"),
        (("CLAUDE.md:6", "--action", "shorten", "--why", "w"), "give the new text"),
        (("CLAUDE.md:6", "--action", "move", "--why", "w"), "say where it goes"),
        (("CLAUDE.md:6", "--file", "../out.md", "--why", "w"), "project"),
        (("CLAUDE.md:6", "CLAUDE.md:7", "--why", "w"), "give an action"),
    ],
)
def test_what_cannot_work_is_refused_at_once(kiln, arguments, message):
    result = kiln.run("propose", *arguments, agent="ada")
    assert result.code and message in result.err and kiln.files() == {"CLAUDE.md": RULES.encode()}


def test_the_same_request_is_not_filed_twice(kiln):
    first = propose(kiln, "archive", "CLAUDE.md:6")["id"]
    again = ("propose", "CLAUDE.md:6", "--action", "archive", "--why", "Old")
    assert first in kiln.refusal(*again, agent="bo")


def test_two_about_the_same_text_are_not_approved_together(kiln):
    propose(kiln, "archive", "CLAUDE.md:3")
    propose(kiln, "shorten", "CLAUDE.md:7", "--text", SHORTER)
    assert "is about the same text" in kiln.refusal("approve", "--all")


def test_a_text_that_has_changed_or_gone_is_not_replaced_unseen(kiln):
    edited = propose(kiln, "shorten", "CLAUDE.md:7", "--text", SHORTER)["id"]
    gone = propose(kiln, "archive", "CLAUDE.md:6")["id"]
    kiln.write("CLAUDE.md", RULES.replace("twice", "thrice").replace("The old gas", "A new gas"))
    assert "was edited after it was proposed" in kiln.refusal("approve", edited)
    assert "reworded, moved or removed since" in kiln.refusal("approve", gone)
    kiln.do("reject", "--group", gone, "--reason", "Out of date")
    assert kiln.ask("queue") == [] and kiln.ask("check") == []


def returned(store):
    found = store.run("check", "--json").json
    return [(each["path"], each["line"]) for each in found if each["rule"] == "retired-returned"]


def test_what_an_approved_curation_retired_is_recognised_when_it_comes_back(kiln):
    propose(kiln, "archive", "CLAUDE.md:5")
    propose(kiln, "shorten", "CLAUDE.md:14", "--text", "## History of the shed\n\nIt is old.")
    kiln.do("approve", "--all")
    assert returned(kiln) == []
    kiln.write("CLAUDE.md", RULES)
    assert returned(kiln) == [("CLAUDE.md", 5), ("CLAUDE.md", 16)]


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_rejection_retires_the_request_and_not_its_subject(kiln, is_committed):
    ids = propose_four(kiln)
    if is_committed:
        kiln.commit_all()
    kiln.do("reject", "--group", ids[0], "--reason", "It is fine")
    kiln.append("CLAUDE.md", "\nThe door sticks.\n")
    assert returned(kiln) == []
    titles = {outcome["id"]: outcome["title"] for outcome in kiln.ask("proposals", agent="ada")}
    assert titles[ids[0]].startswith('Archive "The old gas kiln')
    assert titles[ids[2]] == 'Merge "Stir a glaze before you dip" and 1 other'

    again = propose(kiln, "merge", "CLAUDE.md:11", "CLAUDE.md:12", "--text", MERGED)["id"]
    assert [path for path, _ in returned(kiln)] == [f".memtui/proposals/{again}.md"]
    assert "rejected it on 2030-06-15: It is fine" in warnings_of(kiln.ask("queue")[0])


def test_a_damaged_file_is_named_with_its_line(kiln):
    kiln.write(".memtui/proposals/p-1.md", "---\nauthor: ada\naction: burn\n---\n")
    assert "p-1.md:3: `action` must be one of archive, move" in kiln.refusal("approve", "p-1")


def claim(store, **changes):
    request = CurationRequest(
        CurationAction.ARCHIVE, ("CLAUDE.md:12",), Justification(why="Both say to prepare it")
    )
    request = replace(request, claim=Claim.REPEAT, keeps="CLAUDE.md:11", **changes)
    with Curator.open(store.root) as curator:
        curator.apply(curator.plan(ProposeCuration((request,), drafted_by="local-model")))
    return request.id


def test_of_two_passages_either_can_be_kept_and_the_log_names_the_model(kiln):
    kiln.do("approve", claim(kiln), "--keep-other")
    assert "Sieve" in kiln.read("CLAUDE.md") and "Stir" not in kiln.read("CLAUDE.md")
    assert "model-drafted by local-model" in kiln.ask("log")[0]["summary"]


def test_over_mcp_an_agent_reads_the_heaviest_blocks_and_its_run_is_one_group(kiln):
    kiln.append("CLAUDE.md", "\n<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n")

    def session(*calls):
        with Curator(kiln.root, agent_behind(kiln.root, Actor("ada", is_agent=True), "")) as curator:
            return [answer_call(curator, name, arguments) for name, arguments in calls]

    archive = {"action": "archive", "why": "Old"}
    heaviest, findings, *_ = session(
        ("heaviest", {}),
        ("findings", {}),
        ("propose", {"id": "CLAUDE.md:6", **archive}),
        ("propose", {"id": "CLAUDE.md:11\nCLAUDE.md:12", "action": "merge", "text": MERGED, "why": "Alike"}),
    )
    session(("propose", {"id": "CLAUDE.md:7", **archive}))
    assert heaviest.splitlines()[1].startswith("CLAUDE.md:3 [") and findings.startswith("CLAUDE.md:")
    assert sorted(bool(item["group"]) for item in kiln.ask("queue")) == [False, True, True]


def test_in_the_app_a_group_is_read_selected_and_approved(kiln, launch):
    propose_four(kiln)
    claim(kiln, names=("CLAUDE.md:5",))
    app = launch(kiln, (140, 40)).press("2").sees("4 from one run of ada; S selects them", "model-drafted")
    while "Shorten" not in app.cursor:
        app.press("j")
    app.sees("because It is too long", "the new text", "replaces CLAUDE.md:7")
    app.press("S", "a").sees("Approve 4 proposals", "tokens").press("enter")
    assert MERGED in kiln.read("CLAUDE.md") and len(kiln.ask("queue")) == 1
