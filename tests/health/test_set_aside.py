"""Text that goes on demand is judged as it was before, and is listed by how it loads now."""

import pytest

LEDGER = ".squad/decisions.md"
HISTORY = ".squad/agents/wren/history.md"
FILLER = "\n".join(f"Firing {number} went as planned, and the shelves stayed level." for number in range(50))


@pytest.fixture
def pottery(squad):
    for name in ("kiln_timer", "glaze_mix", "wheel_speed"):
        squad.write(f"src/{name}.py", f"{name} = 1\n")
    squad.commit_all()
    squad.git("rm", "-q", "src/kiln_timer.py")
    squad.git("mv", "src/glaze_mix.py", "src/glaze_recipes.py")
    squad.commit_all()
    return squad


def stale(store):
    return [found["path"] for found in store.ask("check") if found["rule"] == "stale-reference"]


def add_entry(store, path, text):
    store.append(path, f"\n### 2030-06-01: Pots\n**By:** Wren\n\n{text}\n")
    return f"{path}:{store.read(path).splitlines().index('### 2030-06-01: Pots') + 1}"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (LEDGER, f"The clock is in `src/kiln_timer.py`.\n\n{FILLER}"),
        (LEDGER, "- `src/kiln_timer.py` has the clock."),
        (LEDGER, "The recipes are in `src/glaze_mix.py`."),
        (HISTORY, "#### Clock\n\nThe clock is in `src/kiln_timer.py`."),
    ],
    ids=["report", "list of files", "renamed file", "diary"],
)
def test_an_entry_gets_no_finding_because_it_went_on_demand(pottery, path, text):
    entry = add_entry(pottery, path, text)
    assert stale(pottery) == []
    pottery.do("load", entry, "--as", "on-demand")
    assert stale(pottery) == []


def test_a_decision_keeps_its_finding_which_is_not_listed_as_loading_at_start(pottery):
    pottery.write("AGENTS.md", "# Pottery\n\nThe clock is in `src/kiln_timer.py`.\n")
    entry = add_entry(pottery, LEDGER, "All clocks are kept in `src/kiln_timer.py`.")
    pottery.do("load", entry, "--as", "on-demand")
    said = pottery.run("check", "--rule", "stale-reference").out
    at_start, _, on_demand = said.partition("Read on demand:")
    assert "AGENTS.md:3" in at_start and "on-demand/" not in at_start
    assert "on-demand/pots.md" in on_demand and "2 warnings, from 1 cause" in on_demand
    assert len(stale(pottery)) == 2
