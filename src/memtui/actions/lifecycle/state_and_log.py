"""Write what an agent keeps up to date as it works: its workstream's state, and the day's log."""

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction, NeedsOwner
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.layouts.native.placing import layer_folder
from memtui.model.layer import Layer
from memtui.text.content import line_end, with_lf, with_line_end
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header, set_keys


def _folder(staging: Staging, workstream: str) -> str:
    staging.note_workstream(workstream)
    layer = Layer.WORKSTREAM if workstream else Layer.SCRATCH
    return layer_folder(staging.context, layer, workstream, staging.workspace)


@frozen
class SetState(Intent):
    workstream: str
    body: str

    audit = AuditAction("add", needs_owner=NeedsOwner.NEVER)
    open_to_agents = True
    needs_lock = True

    def stage(self, staging: Staging) -> Outcome:
        name = one_line(self.workstream)
        body = with_lf(self.body).strip("\n")
        staging.check(gates.required(name, "workstream", "name the workstream"))
        staging.check(gates.required(body, "body", "say where things stand"))
        staging.check(gates.secret_gate(body, "the state, line "))
        if not body.startswith("# "):
            body = f"# {name}: where things stand\n\n{body}"
        path = f"{_folder(staging, name or 'none')}/state.md"
        old_text = staging.workspace.content(path)
        header = old_text[: read_header(old_text).body_start]
        text = header + with_line_end(body + "\n", line_end(old_text))
        keys = {"kind": "state", "author": staging.actor.name, "verified": str(staging.context.today)}
        staging.workspace.write(path, set_keys(text, keys, line_end(old_text)))
        memory = staging.memory_at(Place(path))
        staging.entry.record(memory)
        return Outcome(f"Set the state of {name}", created=memory.id)


@frozen
class AppendLog(Intent):
    text: str
    workstream: str = ""

    audit = AuditAction("add", needs_owner=NeedsOwner.NEVER)
    open_to_agents = True
    skips_audit = True

    def stage(self, staging: Staging) -> Outcome:
        name = one_line(self.workstream)
        now = staging.context.now
        staging.check(gates.required(self.text, "text", "say something"))
        staging.check(gates.secret_gate(self.text, "the text, line "))
        path = f"{_folder(staging, name)}/log/{now:%Y-%m-%d}.md"
        title = f"{name} log" if name else "Log"
        content = staging.workspace.content(path) or f"# {title}, {now:%Y-%m-%d}\n\n"
        indented = with_lf(self.text).strip().replace("\r", " ").replace("\n", "\n  ")
        line = f"- {now:%H:%M} {staging.actor.name}: {indented}\n"
        if not content.endswith("\n"):
            line = "\n" + line
        staging.workspace.write(path, content + with_line_end(line, line_end(content)))
        return Outcome(f"Add a line to {path}", created=staging.memory_at(Place(path)).id)
