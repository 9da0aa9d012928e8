"""Decision records, in each style."""

import pytest

from support.store import TODAY

BODY = "## Context\n\nIt was slow.\n\n## Decision\n\nCache it.\n"
STYLES = {
    "adr-tools": (
        "doc/adr/0007-cache.md",
        f"# 7. Cache\n\nDate: 2030-01-02\n\n## Status\n\nSTATUS\n\n{BODY}",
    ),
    "madr 2": ("docs/decisions/0007-cache.md", f"# Cache\n\n* Status: status\n* Date: 2030-01-02\n\n{BODY}"),
    "madr 4": (
        "docs/decisions/0007-cache.md",
        f"---\nstatus: status\ndate: 2030-01-02\n---\n# Cache\n\n{BODY}",
    ),
    "log4brains": ("docs/adr/20300102-cache.md", f"# Cache\n\n- Status: status\n\n{BODY}"),
}
SUCCESSORS = {
    "adr-tools": (
        "0008-no-cache.md",
        f"# 8. No cache\n\nDate: {TODAY}\n\n## Status\n\nAccepted\n\nSupercedes [7. Cache](0007-cache.md)\n",
    ),
    "madr 2": ("0008-no-cache.md", f"# No cache\n\n* Status: accepted\n* Date: {TODAY}\n"),
    "madr 4": ("0008-no-cache.md", f"---\nstatus: accepted\ndate: {TODAY}\n---\n# No cache\n"),
    "log4brains": ("20300615-no-cache.md", f"# No cache\n\n- Status: accepted\n- Date: {TODAY}\n"),
}


def write(store, style, status="accepted"):
    path, text = STYLES[style]
    store.write(path, text.replace("STATUS", status.capitalize()).replace(": status", f": {status}"))
    return path


@pytest.mark.parametrize("style", STYLES)
def test_a_successor_takes_the_next_number_and_the_folders_style_and_both_are_linked(empty, style):
    path = write(empty, style)
    folder, original = path.rpartition("/")[0], empty.read(path)
    for name in ("README.md", "template.md", "0000-adr-template.md"):
        empty.write(f"{folder}/{name}", "# Not a record\n\n- Status: superseded by [x](x.md)\n")
    empty.do("supersede", path, "--text", "# No cache\n\nDrop it.\n\nWhy: it went stale.\n")
    name, opening = SUCCESSORS[style]
    assert empty.read(f"{folder}/{name}").startswith(opening) and f"]({name})" in empty.read(path)
    (empty.root / empty.ask("log")[0]["path"]).unlink()
    old, new = (empty.ask("show", record) for record in (path, name))
    assert (old["status"], old["superseded_by"], new["supersedes"]) == (
        "superseded",
        [new["id"]],
        [old["id"]],
    )
    empty.do("restore", path)
    assert empty.read(path) == original and "edes [" not in empty.read(f"{folder}/{name}")
    assert len(empty.ask("list")) == 2


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("verb", "status"), [("approve", "accepted"), ("reject", "rejected")])
def test_a_proposed_record_is_in_the_queue_and_a_review_changes_only_its_status(empty, style, verb, status):
    path = write(empty, style, status)
    expected = empty.files()
    write(empty, style, "proposed")
    assert [(item["title"], item["blockers"]) for item in empty.ask("queue")] == [("Cache", [])]
    empty.do(verb, path)
    assert empty.files() == expected and empty.ask("queue") == []


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("superseded by ADR-0009", ("superseded", 1, 0)),
        ("🔁 Superseded ADR-9", ("superseded", 1, 0)),
        ("superseded by [gone](0099-gone.md)", ("superseded", 0, 1)),
        ("Partly superseded", ("active", 0, 1)),
        ("Deprecated", ("archived", 0, 0)),
    ],
)
def test_statuses_as_people_write_them(empty, status, expected):
    path = write(empty, "madr 2", status)
    empty.write("docs/decisions/0009-later.md", "# Later\n")
    shown = empty.ask("show", path)
    assert (shown["status"], len(shown["superseded_by"]), len(shown["unresolved"])) == expected


def test_approving_a_record_that_says_it_supersedes_another_retires_that_one(empty):
    old = write(empty, "log4brains")
    empty.write(
        "docs/adr/20300301-new.md",
        f"# New\n\n- Status: proposed\n\n{BODY}\n## Links\n\n- Supersedes [c](20300102-cache.md)\n",
    )
    empty.do("approve", "20300301")
    assert "Status: superseded by [New](20300301-new.md)" in empty.read(old)
    assert empty.read("docs/adr/20300301-new.md").count("Supersedes") == 1 and empty.ask("queue") == []
