"""Wait for a model on a worker, so that keys go on working."""

from collections.abc import Coroutine
from typing import Any

from textual.dom import DOMNode

WORKER_GROUP = "draft"


def start_waiting(owner: DOMNode, work: Coroutine[Any, Any, None]) -> None:
    """Run the work in the background. It is cancelled if its owner closes."""
    owner.run_worker(work, group=WORKER_GROUP)


def is_waiting(owner: DOMNode) -> bool:
    workers = [worker for worker in owner.workers if worker.group == WORKER_GROUP and worker.node is owner]
    return any(not worker.is_cancelled and not worker.is_finished for worker in workers)


def stop_waiting(owner: DOMNode) -> None:
    owner.workers.cancel_group(owner, WORKER_GROUP)
