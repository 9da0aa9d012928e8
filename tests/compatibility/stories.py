"""Build the sample stores of a release, by running its verbs on made-up texts."""

import subprocess
from datetime import datetime, timedelta
from pathlib import Path

from compatibility.saved import AUTO_MEMORY, encode, read_files
from support.store import Store

START = datetime.fromisoformat("2030-06-14T08:00:00+00:00")
WHY = ("--why", "It has held all season.", "--source", "commit:1a2b3c4")
ENFORCED = (*WHY, "--enforced-by", "review")


class Story:
    """A store with a clock, which keeps what each of a person's changes replaced."""

    def __init__(self, store):
        self.store = store
        self.time = START
        self.changes = []
        self.names = {}
        """Random ids that a call needs, by the word that stands for them."""

    def tick(self):
        self.time += timedelta(minutes=1)
        return self.time.isoformat()

    def set_up(self, *arguments, agent=None):
        """Run a verb that is not undone later. All of these come before the first `change`."""
        return self.store.do(*arguments, agent=agent, now=self.tick())["id"]

    def change(self, *arguments):
        before = read_files(self.store)
        answer = self.store.do(*arguments, now=self.tick())
        entry = answer.get("entry", answer["id"])  # `brief` gives only an id
        assert entry, f"{arguments} wrote no audit entry"
        after = read_files(self.store)
        replaced = {}
        for name in sorted(before | after):
            # The inbox only grows: an undo leaves the acknowledgement's file in place.
            if before.get(name) != after.get(name) and arguments[0] != "inbox":
                replaced[name] = encode(before.get(name))
        self.changes.append({"entry": entry, "arguments": arguments, "before": replaced})


def write_orchard(story):
    """Fill a native store as agents would."""
    store, run = story.store, story.set_up
    run("init")
    store.note("policies/ladders", "Two people to a ladder", "Never climb alone.\n\nWhy: people fall.")
    store.note("decisions/crates", "Use wooden crates", "Pack in wood.\n\nWhy: plastic bruises fruit.")
    store.note("decisions/market", "Sell on Saturdays", "The stall opens at eight.")
    store.note("workstreams/pears/frost", "Frost cloth", "Cover the rows.", kind="lesson", author="ada")
    store.note("workstreams/pears/graft", "Graft in March", "Use quince stock.", author="ada")
    store.note("workstreams/plums/wasps", "Wasps come late", "Hang the traps in August.", author="bo")
    store.note("workstreams/plums/log/2030-06-01", "Plums log", "- Thinned row four.", kind="log")
    store.note("scratch/old", "The gate squeaks", "Oil it.", created="2030-05-01")
    for name, title, body in [
        ("pump", "The pump needs priming", "Fill its chamber before you start it."),
        ("bees", "Hives arrive in April", "The keeper rings a week ahead."),
        ("mulch", "Straw keeps the soil damp", "Spread a hand's depth around each trunk."),
        ("nets", "Nets stop the starlings", "Tie them below the lowest branch."),
        ("cider", "Windfalls go to the press", "Collect them every morning."),
    ]:
        store.note(f"scratch/{name}", title, body, created="2030-06-12", author="ada")
    store.write("memory/workstreams/plums/crlf.md", "\ufeff# Café order\r\n\r\nTen jars.\r\nNo lids")
    store.write("memory/workstreams/plums/wide.md", "# Größe\r\n\r\nGrade by size.\r\n".encode("utf-16"))
    run("state", "pears", "--body", "Picking starts soon.", agent="ada")
    run("jot", "Counted the trees", "--workstream", "pears", agent="ada")
    story.names["PROPOSAL"] = run("propose", "pump", "--to", "decision", *WHY, agent="ada")
    run("propose", "bees", "--to", "policy", *ENFORCED, agent="ada")
    run("propose", "nets", "--to", "workstream", "--workstream", "plums", agent="bo")
    run("propose", "crates", "--text", "# Use wooden crates\n\nLine them with paper.", *WHY, agent="bo")
    run("used", "pears/frost", "--workstream", "pears", agent="ada")
    run("used", "pears/frost", "--workstream", "plums", "--project", "farm", agent="bo")
    run("used", "plums/wasps", "--failed", "--note", "They came in July.", agent="ada")
    story.names["MESSAGE"] = run(
        "inbox", "send", "The cold room is warm", "--priority", "critical", "--evidence", "t.log", agent="bo"
    )
    run("inbox", "send", "May I order twine?", "--need", "a yes or a no", agent="ada")
    run("incident", "open", "Fruit froze", "--what", "The dial slipped.", "--source", "t.log", agent="bo")
    run("task", "add", "Sharpen the shears", "--workstream", "pears", "--role", "picker", agent="ada")


def native(story):
    """A native store with one audit entry of nearly every kind."""
    write_orchard(story)
    store, change = story.store, story.change
    store.note("workstreams/plums/shed", "The shed", "Its code is kumquat-4471.")
    story.set_up("edit", "plums/shed", "--text", "# The shed\n\nThe lock opens with kumquat-4471.")
    story.set_up("redact", "plums/shed", "--text", "kumquat-4471", "--reason", "Changed the lock")
    change("accept", "--reason", "Read them all")
    change("approve", "pump")
    change("reject", "bees", "--reason", "Not a rule")
    change("hold", "nets")
    change("promote", "mulch", "--to", "policy", "--override", "--reason", "Dry year")
    change("supersede", "market", "--text", "# Sell on Sundays\n\nThe stall opens at nine.", *WHY)
    change("edit", "plums/crlf", "--text", "# Café order\n\nTwelve jars.")
    change("edit", "plums/wide", "--text", "# Größe\n\nGrade by weight.")
    change("confirm", "plums/wasps")
    change("pin", "cider")
    change("schedule", "pears/graft", "--review", "90")
    change("archive", "old", "--reason", "Oiled")
    change("undo")
    change("redo")
    change("inbox", "ack", story.names["MESSAGE"])
    change("incident", "set", "fruit-froze", "--status", "mitigated", "--cause", "A loose dial.")
    change("task", "set", "sharpen-the-shears", "claimed")
    change("review", "pears", "--mark")
    change("dismiss", "--rule", "missing-why", "--reason", "Obvious")
    change("brief", "--mark-read")


def busy(story):
    """A native store with a short log and much that waits, on which most calls run."""
    write_orchard(story)
    store = story.store
    store.write("rows.csv", "name,text\nfirst,Row one is Conference.\n")
    store.write("tools.json", '[{"name": "weigh", "description": "Weigh a crate"}]')
    store.write("wiki/soil.md", "# Soil\n\n## Clay\n\nDrains slowly.\n\n## Loam\n\nDrains well.\n")
    store.write("CLAUDE.md", "# Orchard\n\n## Tools\n\nClean each blade.\n")
    store.write(".claude/memory/MEMORY.md", "- [Hail](hail.md) — storms\n- [Rain](rain.md) — gauges\n")
    store.write(".claude/memory/hail.md", "# Hail\n\nIt comes from the west.\n")
    store.write(".claude/memory/rain.md", "# Rain\n\nRead the gauge at dawn.\n")
    store.note("workstreams/plums/shed", "The shed", "Its code is kumquat-4471.")
    story.set_up("used", "cider", agent="bo")
    story.change("hold", "nets")


def squad(story):
    """A Squad store, whose dates are kept as marks in the audit log."""
    store, change = story.store, story.change
    store.write_squad()
    store.write(".squad/decisions.md", store.read(".squad/decisions.md").replace("\n", "\r\n"))
    for name in ("Resize", "Watermark", "Crop"):
        text = f"### 2030-06-03: {name} photos\n**By:** Otto\n**What:** {name} on upload.\n**Why:** Speed.\n"
        store.write(f".squad/decisions/inbox/otto-{name.lower()}.md", text)
    ledger = "squad:.squad/decisions.md#"
    change("accept", "--reason", "Read them all")
    change("approve", ".squad/decisions/inbox/wren-compress.md")
    change("reject", ".squad/decisions/inbox/otto-resize.md", "--reason", "Too lossy")
    change("hold", ".squad/decisions/inbox/otto-watermark.md")
    change("confirm", f"{ledger}ship-on-weekdays")
    change("schedule", f"{ledger}ship-on-weekdays", "--review", "2030-09-01")
    change("pin", "squad:.squad/agents/wren/history.md#the-linter-is-slow")
    change("promote", "squad:.squad/agents/wren/history.md#the-linter-is-slow", "--to", "decision", *WHY)
    change("supersede", f"{ledger}cache-thumbnails-for-a-week", "--text", "# Cache for a day\n\nOne.", *WHY)


def instructions(story):
    """CLAUDE.md, AGENTS.md and ADRs in git, with an ignored file and auto memory in the home folder."""
    store, change = story.store, story.change
    store.write("CLAUDE.md", "# Ferry\n\n## Timetable\n\nUse local time.\n\n## Tickets\n\nPrint a code.\n")
    store.write("AGENTS.md", "# Agents\n\n## Tests\n\nRun them before you push.\n")
    store.write("CLAUDE.local.md", "# Mine\n\n## Desk\n\nI sit by the window.\n")
    store.write(".gitignore", "CLAUDE.local.md\n.claude/settings.local.json\n")
    # By default the folder is named after the store's path, which differs on each machine.
    store.write(".claude/settings.local.json", f'{{"autoMemoryDirectory": "~/{AUTO_MEMORY}"}}')
    for name, title, status in [
        ("0001-one-pier", "1. Use one pier", "Accepted"),
        ("0002-night-boat", "2. Run a night boat", "Proposed"),
    ]:
        body = "## Context\n\nDemand has changed.\n\n## Decision\n\nWe will, because it pays.\n"
        store.write(
            f"docs/adr/{name}.md", f"# {title}\n\nDate: 2030-04-01\n\n## Status\n\n{status}\n\n{body}"
        )
    home = Store(Path.home() / AUTO_MEMORY)
    home.write("MEMORY.md", "- [Tides](tides.md) — when to sail\n- [Fog](fog.md) — when to wait\n")
    for name, text in [("tides", "Sail at high water."), ("fog", "Wait for the horn.")]:
        home.write(f"{name}.md", f"---\nname: {name}\ndescription: {text}\ntype: project\n---\n{text}\n")
    store.commit_all()
    change("accept", "--reason", "Read them all")
    change("edit", "claude:CLAUDE.md#timetable", "--text", "## Timetable\n\nUse UTC.\n")
    change("edit", "claude:CLAUDE.local.md#desk", "--text", "## Desk\n\nI sit by the door.\n")
    change("confirm", "AGENTS.md:3")
    change("archive", "claude:CLAUDE.md#tickets")
    change("approve", "status:adr:docs/adr/0002-night-boat.md")
    change("supersede", "docs/adr/0001-one-pier.md", "--text", "# Use two piers\n\nOne is full.", *WHY)
    change("promote", f"~/{AUTO_MEMORY}/tides.md", "--to", "policy", "--into", "claude-rule", *ENFORCED)
    change("archive", f"~/{AUTO_MEMORY}/fog.md")


def other_tools(story):
    """OpenClaw, Cline and Cursor side by side."""
    store, change = story.store, story.change
    store.write("SOUL.md", "# Soul\n\nBe brief.\n")
    store.write("AGENTS.md", "# Agents\n\nAsk before you buy.\n")
    store.write("MEMORY.md", "# Memory\n\n## Bakery\n\nThe oven is slow.\n\n## Flour\n\nBuy rye.\n")
    store.write("memory/2030-06-13.md", "# 2030-06-13\n\n- Fed the starter.\n")
    store.write("memory-bank/projectbrief.md", "# Brief\n\nSell bread.\n")
    store.write("memory-bank/activeContext.md", "# Now\n\nTrying spelt.\n")
    store.write(".clinerules/weights.md", "# Weights\n\nUse grams.\n")
    store.write(".cursor/rules/salt.mdc", "---\nalwaysApply: true\n---\n# Salt\n\nTwo parts in a hundred.\n")
    store.write(".cursor/rules/yeast.mdc", "---\nglobs: dough/**\n---\n# Yeast\n\nKeep it cold.\n")
    change("archive", ".cursor/rules/salt.mdc")
    change("confirm", "MEMORY.md:3")


def signed(story):
    """A store whose approvals are signed. The private key is not kept, so nothing in it is undone."""
    key = Path.home() / ".ssh" / "id_ed25519"
    key.parent.mkdir()
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", key], check=True)
    public_key = key.with_suffix(".pub").read_text().strip()
    story.store.configure(f"signers:\n  pat@example.com: {public_key}\n")
    story.store.note("policies/keys", "Lock the shed", "Always lock it.\n\nWhy: tools walk.")
    story.set_up("accept", "--reason", "Read them all")
    story.set_up("edit", "keys", "--text", "# Lock the shed\n\nAlways lock both doors.\n\nWhy: tools walk.")


STORIES = (native, busy, squad, instructions, other_tools, signed)
