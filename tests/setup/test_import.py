"""Importing a table."""

import csv
import json
import sqlite3
from contextlib import closing

import pytest

ROWS = [
    ("projects/boat/hull", "# Hull\n\nIt leaks; “badly”, too.\n"),
    ("policies/no-fridays", "---\nload: always\n---\n# No Fridays\n"),
    ("../../escape", "Plain text"),
    ("daily/2030-06-14", "# Friday\n"),
]


def as_sqlite(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute('create table "odd name" (key text, content blob)')
        database.executemany(
            'insert into "odd name" values (?, ?)', [(key, text.encode()) for key, text in ROWS]
        )


def as_csv(path, encoding="utf-8", separator=",", above=()):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows([*above, ("Key", "Content"), *ROWS, ("", "")])


FORMS = {
    "sqlite": as_sqlite,
    "csv": as_csv,
    "spreadsheet": lambda path: as_csv(path, "utf-16", ";", [("An export",), ()]),
    "jsonl": lambda path: path.write_text("".join(json.dumps({"id": k, "body": t}) + "\n" for k, t in ROWS)),
}


@pytest.mark.parametrize("form", FORMS)
def test_rows_land_below_the_gates_once_and_one_undo_takes_them_back(native, tmp_path, form):
    FORMS[form](tmp_path / "fleet")
    before = native.files()
    assert "+It leaks; “badly”, too." in native.run("import", str(tmp_path / "fleet"), "--dry-run").out
    assert native.do("import", str(tmp_path / "fleet"))["warnings"] == []
    assert sorted(m["path"] for m in native.ask("list") if m["layer"] != "index") == [
        "memory/scratch/2030-06-14.md",
        "memory/workstreams/boat/hull.md",
        "memory/workstreams/imported/escape.md",
        "memory/workstreams/imported/no-fridays.md",
    ]
    assert native.ask("queue")[0]["to"] == "policy" and native.loaded("native")[0] == "memory/index.md"
    assert native.do("import", str(tmp_path / "fleet"))["id"] is None
    native.do("undo")
    assert native.files() == before


def test_a_bad_row_is_named_and_the_rest_are_imported(native):
    rows = [
        '{"key": "a", "content": "Fine"}',
        "{oops",
        '{"key": "b"}',
        '{"key": "c", "content": "x://me:hunter22@db"}',
    ]
    native.write("rows.jsonl", "\n".join(rows))
    warnings = native.do("import", str(native.root / "rows.jsonl"))["warnings"]
    assert [warning.split(": ")[1] for warning in warnings] == [
        "rows.jsonl:2",
        "rows.jsonl:3",
        "rows.jsonl:4",
    ]
    assert "Fine" in native.titles()


def test_unknown_columns_are_listed_and_can_be_named(native):
    native.write("rows.csv", "k,md\na,Text\n")
    path = str(native.root / "rows.csv")
    assert "name one with --key: k, md" in native.run("import", path).err
    native.do("import", path, "--key", "k", "--content", "md")


def test_the_app_imports(native, launch):
    as_csv(native.root / "fleet.csv")
    launch(native).press(":import").type("fleet.csv").sees("Import 4 memories").press("enter").sees("Queue 2")
