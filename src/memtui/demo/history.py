"""The sample team's past: who did what, and how many days ago."""

from collections.abc import Iterator

from memtui.actions.engine.moving import MoveOptions
from memtui.actions.engine.plan import Intent
from memtui.actions.governance.accept import Accept
from memtui.actions.governance.undo import Undo
from memtui.actions.inbox.messages import Acknowledge, Send
from memtui.actions.inbox.tasks import AddTask, SetTask
from memtui.actions.lifecycle.archive import Archive
from memtui.actions.lifecycle.promote import Move
from memtui.actions.lifecycle.review import MarkReviewed
from memtui.actions.lifecycle.supersede import Supersede
from memtui.actions.lifecycle.use import RecordUse
from memtui.actions.queue.approve import Approve
from memtui.actions.queue.hold import Hold
from memtui.actions.queue.propose import Propose
from memtui.actions.queue.reject import Reject
from memtui.actions.setup.init import Init
from memtui.demo.curations import AGENTS_REVIEW, MODELS_DRAFT
from memtui.model.change import Actor
from memtui.model.inbox import Priority, TaskStatus
from memtui.model.layer import Layer
from memtui.model.proposal import Justification

PastEvent = tuple[int, Actor, Intent]
"""How many days ago it happened, who did it, and what they did."""

DANA = Actor("Dana Sample", "dana@example.com")
ADA = Actor("ada", is_agent=True)
_OMAR = Actor("Omar Sample", "omar@example.com")
_BRAM = Actor("bram", is_agent=True)
_CLEO = Actor("cleo", is_agent=True)

_BORROWED_KEY = "billing/sandbox-limit~if-the-key-is-blocked-borrow-the-live"
_CARD_POLICY_EDIT = """\
Log the last four digits, the card's brand and the provider's token, and nothing else. That goes for test
cards too, so that the habit holds.

Why: logs are kept for a year and read by every agent.
"""


def past_events() -> Iterator[PastEvent]:
    """Yield the events in the order in which they are played."""
    yield 25, DANA, Init()
    yield 25, DANA, Accept(reason="Read them all")
    yield from _retry_decisions()
    yield from _reviews()
    yield from _uses()
    yield 4, ADA, Propose("sandbox-reset", Layer.WORKSTREAM, Justification("billing"), "p-sandbox")
    yield from _tasks()
    yield from _messages()
    yield from _latest_proposals()


def _retry_decisions() -> Iterator[PastEvent]:
    """Yield a chain of three decisions, of which each supersedes the one before."""
    options = MoveOptions(reason="Outages last longer")
    yield 23, DANA, Supersede(("fixed-retries",), ("retry-backoff",), options=options)
    yield 20, ADA, Propose("retry-with-jitter", Layer.WORKSTREAM, Justification("billing"), "p-retry")
    yield 20, _OMAR, Approve(("p-retry",))
    justification = Justification(
        sources=("commit:4be21c0",), why="Every worker retried at once.", supersedes=("retry-backoff",)
    )
    yield 16, ADA, Propose("retry-with-jitter", Layer.DECISION, justification, "p-jitter")
    yield 15, DANA, Approve(("p-jitter",), MoveOptions(reason="Held up through the sale weekend"))


def _reviews() -> Iterator[PastEvent]:
    justification = Justification(why="It would be faster")
    yield 14, _BRAM, Propose("rewrite-in-rust", Layer.DECISION, justification, "p-cart")
    yield 14, DANA, Reject(("p-cart",), "The time goes on one query; profile it first")
    yield 10, _OMAR, Move(("address-autofill",), Layer.WORKSTREAM, MoveOptions(Justification("checkout")))
    yield 8, _OMAR, Move(("one-search-index",), Layer.WORKSTREAM, MoveOptions(Justification("search")))
    yield 8, _OMAR, Undo(reason="Checkout relies on it too")
    yield 9, _BRAM, Propose("vat-rounding", Layer.DECISION, Justification(sources=("ticket:402",)), "p-vat")
    yield 6, DANA, Hold(("p-vat",), reason="Ask the accountant")
    justification = Justification(sources=("incident:double-charge",))
    yield 6, ADA, Propose("idempotency-keys", Layer.DECISION, justification, "p-keys")
    # An agent later rewrites this note from an old copy, which brings the paragraph back.
    yield 5, _OMAR, Archive((_BORROWED_KEY,), "Test runs must never touch the live account")
    yield 5, _OMAR, MarkReviewed("billing")


def _uses() -> Iterator[PastEvent]:
    """Yield the uses of one memory that keeps working, and of one that keeps failing."""
    yield 5, _CLEO, RecordUse("real-queries", workstream="search")
    note = "Found two bugs in the address form"
    yield 4, _BRAM, RecordUse("real-queries", workstream="checkout", note=note)
    note = "Blocked at 10 calls a second"
    for days_ago, agent in ((4, ADA), (3, _BRAM), (2, ADA)):
        yield days_ago, agent, RecordUse("sandbox-limit", failed=True, workstream="billing", note=note)


def _tasks() -> Iterator[PastEvent]:
    title = "Credit notes for partial refunds"
    yield 4, ADA, AddTask(title, role="developer", priority=Priority.HIGH, workstream="billing", nonce="01")
    yield 4, _CLEO, AddTask("Synonyms for French", role="search", workstream="search", nonce="02")
    yield 4, _BRAM, AddTask("Freeze the clock in the cart test", workstream="checkout", nonce="03")
    yield 3, ADA, SetTask("credit-notes", TaskStatus.CLAIMED)
    yield 3, _BRAM, SetTask("freeze-the-clock", TaskStatus.COMPLETE, "Passed 50 runs")


def _messages() -> Iterator[PastEvent]:
    yield 3, _CLEO, Send("May I drop the old search index?", need="a yes or a no", nonce="index")
    yield 3, DANA, Acknowledge(("index",), "Yes, once the alias has held for a week.")
    yield 2, _BRAM, Send("Should guest carts expire after 30 days?", to="lead", nonce="carts")
    yield 2, DANA, Acknowledge(("carts",))
    yield 1, _BRAM, Send("I think the tax service is down", priority=Priority.HIGH)
    evidence = ("incident:charged-twice-again",)
    yield 1, ADA, Send("Subscription 88 was charged twice", priority=Priority.HIGH, evidence=evidence)


def _latest_proposals() -> Iterator[PastEvent]:
    yield 3, _CLEO, Propose("reindex-alias", Layer.DECISION, Justification(), "p-alias")
    justification = Justification(why="Support quotes it")
    yield 2, _CLEO, Propose("card-data", None, justification, "p-digits", text=_CARD_POLICY_EDIT)
    yield 2, _BRAM, Propose("small-fixes", Layer.POLICY, Justification(enforced_by="review"), "p-review")
    yield 2, ADA, AGENTS_REVIEW
    yield 2, DANA, MODELS_DRAFT
