"""Write a new memory, in scratch or in a workstream."""

from dataclasses import dataclass

from memtui.actions import gates
from memtui.actions.plan import Intent, Outcome, quoted
from memtui.actions.staging import Staging
from memtui.layouts.protocol import Draft
from memtui.model.change import Check, Verdict
from memtui.model.memory import Grounds, Layer
from memtui.model.text import one_line, with_lf


@dataclass(frozen=True)
class Add(Intent):
    title: str
    body: str = ""
    workstream: str = ""
    kind: str = ""

    open_to_agents = True

    def stage(self, staging: Staging) -> Outcome:
        title, workstream = one_line(self.title), one_line(self.workstream)
        layer = Layer.WORKSTREAM if workstream else Layer.SCRATCH
        if not title:
            staging.check([Check("title", Verdict.BLOCKED, "give it a title", "title")])
            return Outcome("add", "Add a memory")
        staging.check(gates.secret_gate(title, "the title, line "))
        staging.check(gates.secret_gate(self.body, "the body, line "))
        draft = Draft(
            title,
            with_lf(self.body).strip("\n"),
            layer,
            staging.actor.name,
            Grounds(workstream),
            keys={"kind": self.kind},
        )
        home = staging.home_for(draft)
        memory = staging.memory_at(home.place(draft, staging.workspace))
        staging.record(memory)
        return Outcome("add", f"Add {quoted(title)} to {workstream or layer}", created=memory.id)
