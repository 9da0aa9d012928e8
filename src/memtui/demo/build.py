"""Build the sample store. Its past is played through the real actions, so its audit log is a true one."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path

from memtui.actions.engine.moving import MoveOptions
from memtui.actions.engine.plan import Intent
from memtui.actions.governance.accept import Accept
from memtui.actions.governance.undo import Undo
from memtui.actions.health.fix import Fix
from memtui.actions.inbox.messages import Acknowledge, Send
from memtui.actions.inbox.tasks import AddTask, SetTask
from memtui.actions.lifecycle.add import AddNote
from memtui.actions.lifecycle.promote import Move
from memtui.actions.lifecycle.review import MarkReviewed
from memtui.actions.lifecycle.supersede import Supersede
from memtui.actions.lifecycle.use import RecordUse
from memtui.actions.queue.approve import Approve
from memtui.actions.queue.hold import Hold
from memtui.actions.queue.propose import Propose
from memtui.actions.queue.reject import Reject
from memtui.actions.setup.init import Init
from memtui.curator import environment
from memtui.curator.curator import Curator
from memtui.demo.sample import FILES, LATE_EDITS, LATE_FILES
from memtui.errors import GitFailed, MemtuiError, Refused, WriteFailed
from memtui.model.change import Actor
from memtui.model.inbox import Priority, TaskStatus
from memtui.model.layer import Layer
from memtui.model.proposal import Justification
from memtui.store.git.repository import Git

_DANA = Actor("Dana Sample", "dana@example.com")
_OMAR = Actor("Omar Sample", "omar@example.com")
_ADA, _BRAM, _CLEO = (Actor(name, is_agent=True) for name in ("ada", "bram", "cleo"))


_NOTES = ("memory/scratch/", "memory/workstreams/")
"""These appear on the day that they were written."""
_DIGITS = """\
Log the last four digits, the card's brand and the provider's token, and nothing else. That goes for test
cards too, so that the habit holds.

Why: logs are kept for a year and read by every agent.
"""


def _events() -> Iterator[tuple[int, Actor, Intent]]:
    """Days ago, who, and what."""
    retry, jitter = (
        "retry-with-jitter",
        Justification("", ("commit:4be21c0",), "Every worker retried at once."),
    )
    billing, checkout = Justification("billing"), Justification("checkout")
    yield 25, _DANA, Init()
    yield 25, _DANA, Accept(reason="Read them all")
    yield (
        23,
        _DANA,
        Supersede(("fixed-retries",), ("retry-backoff",), options=MoveOptions(reason="Outages last longer")),
    )
    yield 20, _ADA, Propose(retry, Layer.WORKSTREAM, billing, "p-retry")
    yield 20, _OMAR, Approve(("p-retry",))
    yield 16, _ADA, Propose(retry, Layer.DECISION, replace(jitter, supersedes=("retry-backoff",)), "p-jitter")
    yield 15, _DANA, Approve(("p-jitter",), MoveOptions(reason="Held up through the sale weekend"))
    yield (
        14,
        _BRAM,
        Propose("rewrite-in-rust", Layer.DECISION, Justification(why="It would be faster"), "p-cart"),
    )
    yield 14, _DANA, Reject(("p-cart",), "The time goes on one query; profile it first")
    yield 10, _OMAR, Move(("address-autofill",), Layer.WORKSTREAM, MoveOptions(checkout))
    yield 8, _OMAR, Move(("one-search-index",), Layer.WORKSTREAM, MoveOptions(Justification("search")))
    yield 8, _OMAR, Undo(reason="Checkout relies on it too")
    yield 9, _BRAM, Propose("vat-rounding", Layer.DECISION, Justification("", ("ticket:402",)), "p-vat")
    yield 6, _DANA, Hold(("p-vat",), reason="Ask the accountant")
    yield (
        6,
        _ADA,
        Propose("idempotency-keys", Layer.DECISION, Justification("", ("incident:double-charge",)), "p-keys"),
    )
    yield 5, _OMAR, MarkReviewed("billing")
    yield 5, _CLEO, RecordUse("real-queries", workstream="search")
    yield (
        4,
        _BRAM,
        RecordUse("real-queries", workstream="checkout", note="Found two bugs in the address form"),
    )
    for days_ago, agent in ((4, _ADA), (3, _BRAM), (2, _ADA)):
        yield (
            days_ago,
            agent,
            RecordUse("sandbox-limit", True, "billing", note="Blocked at 10 calls a second"),
        )
    yield 4, _ADA, Propose("sandbox-reset", Layer.WORKSTREAM, billing, "p-sandbox")
    yield (
        4,
        _ADA,
        AddTask("Credit notes for partial refunds", "", "developer", Priority.HIGH, "billing", nonce="01"),
    )
    yield 4, _CLEO, AddTask("Synonyms for French", "", "search", None, "search", nonce="02")
    yield 4, _BRAM, AddTask("Freeze the clock in the cart test", workstream="checkout", nonce="03")
    yield 3, _ADA, SetTask("credit-notes", TaskStatus.CLAIMED)
    yield 3, _BRAM, SetTask("freeze-the-clock", TaskStatus.COMPLETE, "Passed 50 runs")
    yield 3, _CLEO, Send("May I drop the old search index?", need="a yes or a no", nonce="index")
    yield 3, _DANA, Acknowledge(("index",), "Yes, once the alias has held for a week.")
    yield 1, _BRAM, Send("I think the tax service is down", Priority.HIGH)
    yield (
        1,
        _ADA,
        Send("Subscription 88 was charged twice", Priority.HIGH, evidence=("incident:charged-twice-again",)),
    )
    yield 3, _CLEO, Propose("reindex-alias", Layer.DECISION, Justification(), "p-alias")
    yield 2, _CLEO, Propose("card-data", None, Justification(why="Support quotes it"), "p-digits", _DIGITS)
    yield 2, _BRAM, Propose("small-fixes", Layer.POLICY, Justification(enforced_by="review"), "p-review")


def build_demo(folder: Path | None) -> Path:
    """In `folder`, which must be new or empty, or else in a temporary one."""
    now = environment.now()
    root = (folder or Path(tempfile.mkdtemp(prefix="memtui-demo-"), "sample-shop")).resolve()
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise Refused(f"{root} is not an empty folder; name a new one for the demo")
    for days_ago in (36, 29, 26):
        _write(root, _as_of(days_ago), now.date())
        _commit(root, _DANA, now - timedelta(days=days_ago), "Add to the sample shop's memory")
    waiting = {path: text for path, text in FILES.items() if path not in LATE_FILES}
    for position, (days_ago, actor, intent) in enumerate(_events()):
        by_then = _as_of(days_ago)
        due = [path for path in waiting if path in by_then or not path.startswith(_NOTES)]
        _write(root, {path: waiting.pop(path) for path in due}, now.date())
        when = now - timedelta(days=days_ago, minutes=300 - 7 * position)
        _play(root, actor, intent, when)
        if isinstance(intent, Accept | Approve | MarkReviewed):
            _commit(root, actor, when, "Curate the sample shop's memory")
    _write(root, waiting, now.date())
    _play(root, _DANA, Fix(("orphan",)), now - timedelta(hours=25))
    _commit(root, _DANA, now - timedelta(hours=25), "Add the sample shop's memory")
    late = {path: FILES[path].replace(*change) for path, change in LATE_EDITS.items()}
    _write(root, late | {path: FILES[path] for path in LATE_FILES}, now.date())
    _commit(root, Actor("ada", "ada@example.com"), now - timedelta(hours=1), "Update billing's notes")
    with suppress(MemtuiError):
        _play(
            root,
            _ADA,
            AddNote("HEAD", "Reconciliation must wait for the stock import", "They lock the same table."),
            now,
        )
    return root


def _as_of(days_ago: int) -> dict[str, str]:
    """The files and entries that were there by then, going by the first date in each."""

    def is_there(text: str) -> bool:
        return int(next(iter(re.findall(r"\{d(\d+)\}", text)), days_ago)) >= days_ago

    parts = {path: re.split(r"(?m)^(?=### )", text) for path, text in FILES.items()}
    return {path: "".join(filter(is_there, own)) for path, own in parts.items() if is_there(path + own[0])}


def _commit(root: Path, author: Actor, when: datetime, message: str) -> None:
    with suppress(GitFailed):  # the demo works without git, as any store does
        Git(root).commit_sample(author, when, message)


def _write(root: Path, files: Mapping[str, str], today: date) -> None:
    try:
        for path, text in files.items():
            file = root / _dated(path, today)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(_dated(text, today).encode())
    except OSError as error:
        raise WriteFailed(f"cannot write the demo in {root}: {error.strerror}") from None


def _play(root: Path, actor: Actor, intent: Intent, when: datetime) -> None:
    curator = Curator(root, actor, lambda: when)
    curator.apply(curator.plan(intent))


def _dated(template: str, today: date) -> str:
    return re.sub(r"\{d(\d+)\}", lambda found: str(today - timedelta(days=int(found[1]))), template)
