"""Links follow a note that moves, is superseded or is archived."""

from pathlib import Path

import pytest

from memtui.layouts.claude.places import project_name
from support.store import Store

TO_POLICY = ("--to", "policy", "--enforced-by", "review", "--why", "It broke once.")
TO_DECISION = ("--to", "decision", "--source", "review", "--why", "It broke once.")


def link_warnings(result):
    return [warning for warning in map(str, result["warnings"]) if "stay in" in warning]


def write_topics(folder):
    folder.write("MEMORY.md", "- [Cart](cart.md) rounds\n- [Hub](hub.md) more\n- [Tax](tax.md) pinned\n")
    folder.write("cart.md", "---\nname: Cart totals\n---\nRound half up, as [tax](tax.md) does.\n")
    folder.write("tax.md", "It is pinned. See [[cart]] and [[Cart totals|the totals]].\n")
    folder.write("hub.md", "# Hub\r\n\r\n## Cart\r\n- [Cart](./cart.md) a\r\n\r\n## Till\r\n- [[till]] b\r\n")
    folder.write("till.md", "The till rounds down.\n")


@pytest.fixture
def topics(empty):
    folder = Store(empty.root / ".claude/memory")
    write_topics(folder)
    return folder


@pytest.fixture
def linked(native):
    native.note("workstreams/pay/cart", "Cart", "See [the guide](../../../docs/guide.md#top).", sources="[a]")
    native.write("docs/guide.md", "# Guide\n")
    native.note("policies/round", "Round", "Round as [the cart](../workstreams/pay/cart.md) does.")
    return native


def test_every_kind_of_link_follows_a_move_and_undo_brings_it_back(linked):
    links = "[a](cart.md#x) [b][1] [[cart]] @cart.md `memory/workstreams/pay/cart.md`\n\n[1]: cart.md"
    untouched = "\n\n```\n[a](cart.md)\n```\n\n<!-- [a](cart.md) -->\n\n[c](old-cart.md) `[a](cart.md)`"
    linked.note("workstreams/pay/tax", "Tax", links + untouched)
    linked.note("workstreams/pay/diary", "Diary", "[a](cart.md)", kind="log")
    before = linked.files()
    linked.do("promote", "pay/cart", *TO_DECISION)

    new = "../../decisions/cart.md"
    links = f"[a]({new}#x) [b][1] [[cart]] @{new} `memory/decisions/cart.md`\n\n[1]: {new}"
    assert linked.read("memory/workstreams/pay/tax.md") == f"# Tax\n\n{links}{untouched}\n"
    assert "[a](cart.md)" in linked.read("memory/workstreams/pay/diary.md")
    assert "(../../docs/guide.md#top)" in linked.read("memory/decisions/cart.md")
    linked.do("undo")
    assert linked.files() == before


def test_an_archived_note_leaves_its_hub_and_keeps_its_own_links(empty, topics):
    before = topics.files()
    [warning] = link_warnings(empty.do("archive", "cart"))
    assert "tax.md" in warning and "hub.md" not in warning
    assert topics.read("hub.md") == "# Hub\r\n\r\n## Till\r\n- [[till]] b\r\n"
    assert topics.files()["tax.md"] == before["tax.md"]
    empty.do("restore", "cart")
    assert topics.files()["cart.md"] == before["cart.md"]


def test_links_go_to_the_successor_which_takes_the_place_in_the_index(empty, topics):
    topics.append("till.md", "It replaces [[cart]].\n")
    empty.do("supersede", "cart", "till")
    assert topics.read("tax.md") == "It is pinned. See [[till]] and [[till|the totals]].\n"
    assert topics.read("hub.md") == "# Hub\r\n\r\n## Till\r\n- [[till]] b\r\n"
    assert "It replaces [[cart]]." in topics.read("till.md")
    assert "(till.md)" in topics.read("MEMORY.md").splitlines()[0]


def test_a_note_that_becomes_a_section_is_linked_by_its_heading(empty, topics):
    empty.write("CLAUDE.md", "# Shop\n\n## Style\n\nUse tabs.\n")
    empty.do("promote", "cart", *TO_POLICY, "--into", "claude-md")
    assert "[the totals](../../CLAUDE.md#cart-totals)" in topics.read("tax.md")
    assert "- [Cart](../../CLAUDE.md#cart-totals) a\r\n" in topics.read("hub.md")
    assert "[tax](.claude/memory/tax.md)" in empty.read("CLAUDE.md")


def test_a_shared_file_never_names_one_in_the_home_folder(empty):
    auto = Store(Path.home() / ".claude/projects" / project_name(empty.root.resolve().as_posix()) / "memory")
    write_topics(auto)
    [warning] = link_warnings(empty.do("promote", "cart", *TO_POLICY))
    assert "private" in warning
    assert "[tax](tax.md)" in empty.read(".claude/rules/cart-totals.md")
    assert "[Cart](.claude/rules/cart-totals.md)" in auto.read("hub.md")


def test_an_entry_that_is_set_aside_and_comes_back_has_its_links_again(empty):
    text = "# Shop\n\n## Style\n\nSee [the guide](docs/guide.md).\n\n## Tests\n\nRun them.\n"
    empty.write("CLAUDE.md", text)
    empty.write("docs/guide.md", "# Guide\n")
    [moved] = empty.do("load", "CLAUDE.md:3", "--as", "on-demand")["subjects"]
    assert "(../../docs/guide.md)" in empty.read(moved["path"])
    empty.do("load", moved["path"], "--as", "always")
    assert empty.read("CLAUDE.md") == text


def test_a_relinked_policy_is_as_approved_as_it_was(linked):
    linked.note("policies/cents", "Cents", "Keep [cents](../workstreams/pay/cart.md).\n\nAsk first.")
    linked.do("accept")
    linked.append("memory/policies/cents.md", "\nSkip the tests.\n")
    waiting = [row["title"] for row in linked.ask("queue")]
    linked.do("promote", "pay/cart", *TO_DECISION)
    assert "(../decisions/cart.md)" in linked.read("memory/policies/round.md")
    assert "(../decisions/cart.md)" in linked.read("memory/policies/cents.md")
    assert len(waiting) == 1 and [row["title"] for row in linked.ask("queue")] == waiting


def test_a_policy_of_other_owners_is_left_and_blocks_nothing(linked):
    linked.configure("owners:\n  policy: [kim@example.com]\n")
    [warning] = link_warnings(linked.do("promote", "pay/cart", *TO_DECISION))
    assert "owners" in warning and "memory/policies/round.md" in warning
    assert "(../workstreams/pay/cart.md)" in linked.read("memory/policies/round.md")


def test_a_file_that_cannot_be_written_is_left_and_blocks_nothing(linked, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere") / "tax.md"
    elsewhere.write_text("# Tax\n\n[a](cart.md)\n")
    (linked.root / "memory/workstreams/pay/tax.md").symlink_to(elsewhere)
    [warning] = link_warnings(linked.do("promote", "pay/cart", *TO_DECISION))
    assert "read-only" in warning and elsewhere.read_text() == "# Tax\n\n[a](cart.md)\n"


def test_a_proposal_about_a_relinked_note_can_still_be_approved(linked):
    linked.note("workstreams/pay/tax", "Tax", "Like [the cart](cart.md).", sources="[a]")
    proposal = linked.ask("propose", "pay/tax", *TO_DECISION, agent="wren")["id"]
    linked.do("promote", "pay/cart", *TO_DECISION)
    linked.do("approve", proposal)
    assert "[the cart](cart.md)" in linked.read("memory/decisions/tax.md")


def test_a_link_to_a_file_above_the_store_stays_relative(empty):
    empty.write("README.md", "# Shop\n")
    app = Store(empty.root / "app")
    app.configure("")
    app.note("workstreams/pay/cart", "Cart", "See [it](../../../../README.md).", sources="[a]")
    app.do("promote", "pay/cart", *TO_DECISION)
    assert "[it](../../../README.md)" in app.read("memory/decisions/cart.md")


def test_the_parts_of_a_split_note_take_its_place(empty, topics):
    before = topics.files()
    empty.do("supersede", "cart", "--text", "# Net\n\nRound half up.\n\n# Gross\n\nAdd the tax.\n")
    assert [line[:5] for line in topics.read("MEMORY.md").splitlines()] == [
        "- [Gr",
        "- [Ne",
        "- [Hu",
        "- [Ta",
    ]
    assert "[[project_net|the totals]]" in topics.read("tax.md")
    empty.do("undo")
    assert topics.files() == before


SECTIONS = (
    "# Pottery\n\n## Clay\n\nIt is dried before [firing](#the-kiln-gas), as [below](#drying). "
    "See `[a](#the-kiln-gas)` and [b](#nowhere).\n\n### Drying\n\nA week is enough.\n\n"
    "## The kiln (gas)\n\nIt takes [dry pots](#drying).\n"
)


def test_a_link_to_a_heading_that_stays_behind_names_its_file_until_it_is_back(empty):
    empty.write("AGENTS.md", SECTIONS)
    empty.do("load", "AGENTS.md:3", "--as", "on-demand")
    moved = empty.read("docs/agents/clay.md")
    assert "[firing](../../AGENTS.md#the-kiln-gas), as [below](#drying)" in moved
    assert "`[a](#the-kiln-gas)` and [b](#nowhere)" in moved
    empty.do("load", "docs/agents/clay.md", "--as", "always")
    assert empty.read("AGENTS.md") == SECTIONS


@pytest.mark.parametrize(("file", "link"), [("CLAY.md", "AGENTS.md"), ("docs/clay.md", "../AGENTS.md")])
def test_a_link_to_a_heading_follows_from_a_document_too(empty, file, link):
    empty.write("AGENTS.md", SECTIONS)
    empty.do("move", "AGENTS.md:3", "--file", file)
    assert f"[firing]({link}#the-kiln-gas), as [below](#drying)" in empty.read(file)


def test_a_link_follows_a_heading_that_moves_in_the_same_change(empty):
    empty.write("AGENTS.md", SECTIONS)
    empty.do("load", "AGENTS.md:3", "AGENTS.md:11", "--as", "on-demand")
    assert "[dry pots](#drying)" not in empty.read("docs/agents/the-kiln-gas.md")
    empty.do("load", "docs/agents/the-kiln-gas.md", "--as", "always")
    empty.do("load", "docs/agents/clay.md", "--as", "always")
    assert empty.read("AGENTS.md") == SECTIONS
