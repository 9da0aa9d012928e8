"""Conflicts, repeated blocks and index lines, in the places where they stand."""

import pytest

FOLDER = ".claude/memory"
NEVER, ALWAYS = "- Never glaze the foot of a pot.\n", "- Always glaze the foot of a pot.\n"
SECTION = (
    "## Cooling\n\nLeave the door shut until the probe shows that the kiln is below one hundred degrees.\n\n"
    "- Wear the long gloves when you lift out a shelf.\n- Write the time in the door log.\n\n"
)


def for_files(glob, text):
    return f"---\npaths: ['{glob}']\n---\n{text}"


def found(store, rule, files):
    for path, text in files.items():
        store.write(path, text)
    return store.ask("check", "--rule", rule)


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": f"## Style\n{NEVER}\n## Workflow\n{ALWAYS}"},
        {"CLAUDE.md": f"{ALWAYS}\n## Never\n- Glaze the foot of a pot.\n"},
        {"CLAUDE.md": NEVER, ".claude/rules/a.md": for_files("pots/**", ALWAYS)},
        {
            ".claude/rules/a.md": for_files("pots/**", NEVER),
            ".claude/rules/b.md": for_files("pots/*.py", ALWAYS),
        },
        {"CLAUDE.md": "Use bun, never npm/yarn.\n\n```sh\nnpm install -g bun\nnpm run fire\n```\n"},
    ],
    ids=["two sections", "a list of bans", "a ban for all files", "one scope inside another", "a command"],
)
def test_rules_that_one_reader_gets_conflict(empty, files):
    assert len(found(empty, "conflict", files)) == 1


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": f"## Stoneware\n{NEVER}\n## Raku\n{ALWAYS}"},
        {"CLAUDE.md": f"## Mugs\n### Gas or wood\n#### Gas\n{NEVER}\n#### Wood\n{ALWAYS}"},
        {"CLAUDE.md": f"For mugs:\n{NEVER}\nFor tiles:\n{ALWAYS}"},
        {"CLAUDE.md": f"{NEVER.strip()} The exception is a tile.\n{ALWAYS}"},
        {"CLAUDE.md": f"{NEVER}\n## Bad example\n{ALWAYS}"},
        {"CLAUDE.md": "Indent with 2 spaces.\n", "api/CLAUDE.md": "Indent with 4 spaces.\n"},
        {"mugs/CLAUDE.md": NEVER, "tiles/CLAUDE.md": ALWAYS, "CLAUDE.md": "Be kind.\n"},
        {".claude/rules/a.md": for_files("a/**", NEVER), ".claude/rules/b.md": for_files("b/**", ALWAYS)},
        {"CLAUDE.md": "1. Disable the kiln timer.\n2. Load it.\n3. Enable the kiln timer.\n"},
        {"CLAUDE.md": "Never use npm.\n\n- Do not run `npm install`.\n- `npm test` → `bun test`\n"},
    ],
    ids=[
        "sections",
        "subsections",
        "lead-ins",
        "exception",
        "example",
        "override",
        "folders",
        "globs",
        "steps",
        "shown",
    ],
)
def test_rules_for_different_cases_do_not_conflict(empty, files):
    assert found(empty, "conflict", files) == []


def test_each_conflict_in_a_list_quotes_both_lines_and_has_its_own_id(empty):
    text = f"{NEVER}- Use tabs.\n{ALWAYS}- Be brief. Be kind.\n  Use spaces.\n".replace("Use", "Always use")
    first, *_ = findings = found(empty, "conflict", {"CLAUDE.md": text + "- Never use tabs.\n"})
    assert (first["line"], len({finding["id"] for finding in findings})) == (3, len(findings))
    assert first["message"].startswith(
        '"Always glaze the foot of a pot." says the opposite of "Never glaze the foot of a pot." '
        "(CLAUDE.md:1)"
    )


@pytest.mark.parametrize(
    ("hook", "description", "body", "quote"),
    [
        ("researched, NOT built", "New kiln, all phases DONE", "It works.", "all phases DONE"),
        ("not started", "The new kiln", "**Status:** done in May.", "Status: done in May"),
        ("step 1 done, step 2 pending", "The new kiln", "**Step 2 DONE:** it has a flue.", "Step 2 DONE"),
        ("walls built; flue next", "The new kiln", "Phase 3 DONE (flue): it draws.", "DONE (flue)"),
        ("SUPERSEDED by the gas kiln", "The new kiln", "Fire it weekly.", "does not say so"),
        ("timeout is 30 seconds", "The probe", "The read timeout of the probe is 45 seconds.", "45 seconds"),
        ("flue FIXED", "Flue fixed in May, REOPENED in June", "It leaks.", "REOPENED in June"),
        ("never stack wet pots", "The new kiln", "Be quick.\nAlways stack\nwet pots.", "Always stack wet"),
        ("blocked on bricks", "The new kiln", "## Status\n\nFinished in May.", "Finished in May"),
        ("current kiln", "Kiln, complete overview", "It holds.", ""),
        ("flue FIXED", "Flue REOPENED in June, fixed in July", "It holds.", ""),
        ("step 1 done, step 2 pending", "The new kiln", "**Step 1 DONE:** it has walls.", ""),
        ("door seal still UNFIXED", "Crack in the wall FIXED", "It holds.", ""),
        ("still open", "Fixed for mugs, but tiles crack", "It holds.", ""),
        ("plan 12; holds 600", "The new kiln (plan 12)", "It holds 600 mugs.", ""),
        ("MERGED #41", "The new kiln", "See #38.", ""),
    ],
)
def test_a_hook_is_compared_with_the_whole_note(empty, hook, description, body, quote):
    files = {
        f"{FOLDER}/MEMORY.md": f"- [Kiln](kiln.md) — {hook}\n",
        f"{FOLDER}/kiln.md": f"---\nname: kiln\ndescription: {description}\n---\n{body}\n",
    }
    findings = found(empty, "stale-index-line", files)
    assert [(quote in f["message"], f["fixable"]) for f in findings] == ([(True, False)] if quote else [])


def test_a_status_in_a_generated_line_is_not_erased(native):
    native.note("decisions/a", "A", description="the first wording")
    native.note("decisions/b", "B", description="the second wording")
    native.do("tidy")
    index = native.read("memory/index.md").replace("first wording", "first wording, MERGED")
    findings = found(native, "stale-index-line", {"memory/index.md": index.replace("second", "other")})
    assert [finding["fixable"] for finding in findings] == [False, False]


def test_a_guess_is_listed_only_on_request(empty):
    steps = "Load the {0} kiln, shut its door, set the timer for the night, and write your name in the log."
    for kiln in ("gas", "wood"):
        empty.write(f"{FOLDER}/{kiln}.md", f"# Firing with {kiln}\n\n{steps.format(kiln)}\n")
    empty.write(f"{FOLDER}/MEMORY.md", "- [Gas](gas.md)\n- [Wood](wood.md)\n")
    empty.write("CLAUDE.md", "- Use `slip` for handles.\n- Use `wax` for handles.\n")
    rules = {"conflict", "duplicate"}
    assert rules.isdisjoint(finding["rule"] for finding in empty.ask("check"))
    assert rules <= {finding["rule"] for finding in empty.ask("check", "--all-rules")}


def test_one_fix_removes_every_repeated_block_of_a_file(empty):
    original = f"## Glaze\n\n- Stir the bucket.\n{NEVER}"
    text = f"{original}- Sieve it.\n{NEVER}\n## Rules\n\n- Lock up.\n- Stir the bucket.\n".replace(
        "Glaze", "Style"
    )
    findings = found(empty, "duplicate", {"CLAUDE.md": text.replace("\n", "\r\n")})
    assert [(finding["line"], finding["fixable"]) for finding in findings] == [(6, True), (11, True)]
    empty.do("fix")
    kept = f"## Style\n\n- Stir the bucket.\n{NEVER}- Sieve it.\n\n## Rules\n\n- Lock up.\n"
    assert empty.read("CLAUDE.md") == kept.replace("\n", "\r\n")


def test_the_copies_of_one_note_are_reported_once_each_with_one_cause(native):
    for day in ("monday", "tuesday", "friday"):
        native.note(f"decisions/{day}", "Kiln", f"{SECTION}It held on {day}.")
    findings = found(native, "duplicate", {})
    assert (len(findings), len({finding["cause"] for finding in findings})) == (2, 1)
    assert all('only this one says "It held on' in finding["message"] for finding in findings)


def test_a_section_that_is_pasted_twice_is_one_finding(native):
    native.note("decisions/kiln", "Kiln", f"{SECTION}## Clay\n\nKeep it wet.\n\n{SECTION}")
    assert len(found(native, "duplicate", {})) == 1
    native.do("fix", "--rule", "duplicate")
    assert native.read("memory/decisions/kiln.md").count("Cooling") == 1


@pytest.mark.parametrize(
    ("files", "fixable"),
    [
        ({"CLAUDE.md": f"{NEVER}- Lock up.\n- Do not glaze the foot of a pot.\n"}, [False]),
        ({"CLAUDE.md": f"{NEVER}- Lock up.\n{NEVER}  - Wax it first.\n"}, [False]),
        ({"CLAUDE.md": f"{NEVER}- Lock up.\n", "CLAUDE.local.md": f"- Be brief.\n{NEVER}"}, [False]),
        ({"CLAUDE.md": f"## Mugs\n{NEVER}- Pull a handle.\n\n## Bowls\n- Trim it twice.\n{NEVER}"}, []),
        (
            {
                "CLAUDE.md": "Hi.",
                "a/CLAUDE.md": f"{NEVER}- Lock up.\n",
                "b/CLAUDE.md": f"- Sweep the yard daily.\n{NEVER}",
            },
            [],
        ),
        ({"CLAUDE.md": f"## Step 1\n{NEVER}- Lock up.\n\n## Step 2\n- Trim it twice.\n{NEVER}"}, []),
        ({"CLAUDE.md": "".join(f"```\nfire {kiln}\n```\n\nExpect no smoke.\n\n" for kiln in "ab")}, []),
    ],
    ids=["reworded", "has children", "private", "two cases", "two folders", "two steps", "two commands"],
)
def test_a_block_that_may_be_needed_stays(empty, files, fixable):
    assert [finding["fixable"] for finding in found(empty, "duplicate", files)] == fixable


@pytest.mark.parametrize(
    "lines",
    [
        "- No thick glaze runs (>2 mm)\n- Thick glaze runs (>2 mm) - wipe them off\n",
        "- Build, lint, and all 41 tests pass.\n- Build, lint, and all 58 tests pass.\n",
        "- `kiln` must never depend on `shop`.\n- `shop` must depend on `kiln`.\n",
        "- Keep under 30 lines.\n- Keep under 90 lines.\n",
    ],
    ids=["a fault that is named", "a count of tests", "two directions", "a limit with no subject"],
)
def test_naming_or_counting_contradicts_nothing(empty, lines):
    assert found(empty, "conflict", {"CLAUDE.md": lines}) == []


def test_a_copied_folder_is_one_cause_and_a_skill_may_be_installed_twice(empty):
    wedging = (
        "# Wedging\n\nPress the clay with the heel of your hand, turn it, and go on until no air is left.\n"
    )
    for folder in (".claude/rules", ".claude/rules/shop"):
        empty.write(f"{folder}/cooling.md", SECTION)
        empty.write(f"{folder}/wedging.md", wedging)
    for folder in (".claude", ".agents"):
        text = "Hold the pot by its foot, dip it for three seconds, and let it drip over the bucket.\n"
        empty.write(
            f"{folder}/skills/dip/SKILL.md", f"---\nname: dip\ndescription: Glazing a pot\n---\n{text}"
        )
    assert [finding["cause"] for finding in empty.ask("check")] == [
        "the same text in .claude/rules/ and .claude/rules/shop/"
    ] * 2


def test_two_title_blocks_are_no_duplicates(empty):
    files = {
        f"memory-bank/{name}.md": f"# The big pottery shop - {title}\n\n**Last seen on**: 05/01/2030\n"
        f"**Shop version**: v1.0\n\n## {title}\n\n{text}\n"
        for name, title, text in [
            ("productContext", "Mugs", "We sell mugs."),
            ("techContext", "Kiln", "Gas."),
        ]
    }
    assert found(empty, "duplicate", files) == []


def test_a_fix_leaves_no_lead_in_without_its_list(empty):
    rules = (
        "**Shelf rules:**\n\n- Never stack wet pots on a shelf.\n- Always wash a shelf after a firing.\n\n"
    )
    [finding] = found(empty, "duplicate", {"CLAUDE.md": f"## Shelves\n\n{rules}```sh\nfire\n```\n\n{rules}"})
    assert not finding["fixable"]


def test_a_huge_note_and_a_backup_are_not_compared(empty):
    empty.write("SOUL.md", "Be kind.\n")
    empty.write("memory/probe.md", f"{SECTION * 300}</think>\n")
    empty.write("memory/door.md", SECTION.replace("door", "lid"))
    empty.write("memory/note-backups/door.md", SECTION.replace("door", "lid"))
    assert empty.ask("check") == []


def test_a_pointer_or_a_lead_in_may_stand_twice(empty):
    see = "See `docs/firing.md` for the steps that every pot must pass before it goes on to the shop shelf.\n"
    lists = "- kiln 发给 shop 的消息统一走：\n  - `hot`\n- shop 发给 kiln 的消息统一走：\n  - `stop`\n"
    assert (
        found(empty, "duplicate", {".claude/rules/a.md": see, ".claude/rules/b.md": f"{see}\n{lists}"}) == []
    )


def test_a_paragraph_that_two_notes_share_does_not_conflict_with_its_copy(empty):
    paragraph = "Never glaze the foot of a pot. Always glaze the foot of a pot.\n"
    files = {"CLAUDE.md": f"{paragraph}\nSweep up.\n", ".claude/rules/a.md": f"Be kind.\n\n{paragraph}"}
    assert found(empty, "conflict", files) == []


def test_a_conflict_below_a_list_of_pointers_has_its_own_line(empty):
    pointers = "".join(f"- [Note {number}](note-{number}.md)\n" for number in range(5))
    [finding] = found(empty, "conflict", {"CLAUDE.md": f"{NEVER}{pointers}{ALWAYS}"})
    assert finding["line"] == 7
