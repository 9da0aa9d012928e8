"""Build the sample store. Its past is played through the real actions, so its audit log is a true one."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

from memtui.curator import environment
from memtui.curator.curator import Curator
from memtui.curator.intents import Approve, Hold, Init, Intent, Move, Propose, Reject, Ruling, Undo
from memtui.demo.sample import FILES
from memtui.model.change import Actor
from memtui.model.errors import GitFailed, Refused, WriteFailed
from memtui.model.memory import Grounds, Layer
from memtui.store.git import Git

_DANA = Actor("Dana Sample", "dana@example.com")
_OMAR = Actor("Omar Sample", "omar@example.com")
_ADA, _BRAM, _CLEO = (Actor(name, is_agent=True) for name in ("ada", "bram", "cleo"))


def _events() -> Iterator[tuple[int, Actor, Intent]]:
    """Days ago, who, and what."""
    retry, jitter = "retry-with-jitter", "Fixed delays made every worker retry at once."
    billing, checkout = Grounds("billing"), Grounds("checkout")
    yield 25, _DANA, Init()
    yield 20, _ADA, Propose(retry, Layer.WORKSTREAM, billing, "p-retry")
    yield 20, _OMAR, Approve(("p-retry",))
    yield 16, _ADA, Propose(retry, Layer.DECISION, Grounds("", ("commit:4be21c0",), jitter), "p-jitter")
    yield 15, _DANA, Approve(("p-jitter",), Ruling(reason="Held up through the sale weekend"))
    yield 14, _BRAM, Propose("rewrite-in-rust", Layer.DECISION, Grounds(why="It would be faster"), "p-cart")
    yield 14, _DANA, Reject(("p-cart",), "The time goes on one query; profile it first")
    yield 10, _OMAR, Move(("address-autofill",), Layer.WORKSTREAM, Ruling(checkout))
    yield 8, _OMAR, Move(("one-search-index",), Layer.WORKSTREAM, Ruling(Grounds("search")))
    yield 8, _OMAR, Undo(reason="Checkout relies on it too")
    yield 9, _BRAM, Propose("vat-rounding", Layer.DECISION, Grounds("", ("ticket:402",)), "p-vat")
    yield 6, _DANA, Hold(("p-vat",), reason="Ask the accountant")
    yield (
        6,
        _ADA,
        Propose("idempotency-keys", Layer.DECISION, Grounds("", ("incident:double-charge",)), "p-keys"),
    )
    yield 4, _ADA, Propose("sandbox-reset", Layer.WORKSTREAM, billing, "p-sandbox")
    yield 3, _CLEO, Propose("reindex-alias", Layer.DECISION, Grounds(), "p-alias")
    yield 2, _BRAM, Propose("small-fixes", Layer.POLICY, Grounds(enforced_by="review"), "p-review")


def build_demo(folder: Path | None) -> Path:
    """In `folder`, which must be new or empty, or else in a temporary one."""
    now = environment.now()
    root = (folder or Path(tempfile.mkdtemp(prefix="memtui-demo-"), "sample-shop")).resolve()
    try:
        if root.exists() and (not root.is_dir() or any(root.iterdir())):
            raise Refused(f"{root} is not an empty folder; name a new one for the demo")
        for path, text in FILES.items():
            file = root / _dated(path, now.date())
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(_dated(text, now.date()).encode())
    except OSError as error:
        raise WriteFailed(f"cannot write the demo in {root}: {error.strerror}") from None
    for position, (days_ago, actor, intent) in enumerate(_events()):
        _play(root, actor, intent, now - timedelta(days=days_ago, minutes=300 - 17 * position))
    with suppress(GitFailed):  # the demo works without git, as any store does
        Git(root).start_sample_repository(_DANA, now - timedelta(hours=1), "Add the sample shop's memory")
    return root


def _play(root: Path, actor: Actor, intent: Intent, when: datetime) -> None:
    curator = Curator(root, actor, lambda: when)
    curator.apply(curator.plan(intent))


def _dated(template: str, today: date) -> str:
    return re.sub(r"\{d(\d+)\}", lambda found: str(today - timedelta(days=int(found[1]))), template)
