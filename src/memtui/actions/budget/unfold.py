"""Put the entries of a hub note back into their index, and remove the hub."""

from memtui.actions.budget.fold import record_rewritten
from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_memories, find_memories
from memtui.actions.engine.open_proposals import close_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.model.hubs import was_folded
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.queries.budget.index_notes import hub_meant_by
from memtui.text.display import quoted
from memtui.text.hub_text import with_hub_unfolded
from memtui.text.link_targets import LinkTargets


@frozen
class Unfold(Intent):
    names: tuple[str, ...]
    """Hub notes, or their entries in an index."""
    reason: str = ""

    audit = AuditAction("unfold")

    def stage(self, staging: Staging) -> Outcome:
        hubs = {}
        for memory in find_memories(staging, self.names):
            hub = hub_meant_by(staging.base, memory)
            if not hub:
                raise Refused(f"{quoted(memory.title)} is no hub; name a hub note, or its line in the index")
            hubs[hub.path] = hub
        for hub in hubs.values():
            staging.expect_unchanged(hub.hash)
            staging.check(gates.change_gates(staging, hub))
            staging.check(gates.secret_gate(hub.text, f"{hub.path}:"))
            stage_unfold(staging, hub)
        return Outcome(f"Unfold {describe_memories(list(hubs.values()))} into the index", self.reason)


def stage_unfold(staging: Staging, hub: Memory) -> None:
    workspace = staging.workspace
    path = staging.layout(hub.layout).archiver.start_up_file_of(hub)
    index = next(iter(staging.parse(path).memories), None)
    if not index or index.layer is not Layer.INDEX:
        raise Refused(f"there is no index beside {hub.path} for its entries to go to; move them instead")
    staging.check(gates.change_gates(staging, index))
    if not was_folded(hub):  # a person wrote it, and it may be more than a list
        staging.require_confirmation()
    targets = LinkTargets({hub.path: hub.aliases})
    content = with_hub_unfolded(
        workspace.content(path), hub.text, lambda link: bool(targets.path_of(link, path))
    )
    workspace.write(path, content)
    workspace.remove(hub)
    close_proposals(staging, hub)
    staging.note_move(hub, staging.memory_at(Place(path)))  # so that other notes' links to the hub follow
    record_rewritten(staging, index)
