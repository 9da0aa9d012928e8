"""What an agent keeps up as it works: its workstream's state, and the day's log."""

from dataclasses import dataclass

from memtui.actions.engine import gates
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.layouts.native.placing import layer_folder
from memtui.layouts.protocol import Place
from memtui.model.layer import Layer
from memtui.text.content import line_end, with_lf, with_line_end
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header, set_keys


def _folder(staging: Staging, workstream: str) -> str:
    staging.name_workstream(workstream)
    layer = Layer.WORKSTREAM if workstream else Layer.SCRATCH
    return layer_folder(staging.context, layer, workstream, staging.workspace)


@dataclass(frozen=True)
class SetState(Intent):
    workstream: str
    body: str

    open_to_agents = is_contested = True

    def stage(self, staging: Staging) -> Outcome:
        name, body, workspace = one_line(self.workstream), with_lf(self.body).strip("\n"), staging.workspace
        staging.check(
            [
                *gates.given(name, "workstream", "name the workstream"),
                *gates.given(body, "body", "say where things stand"),
            ]
        )
        staging.check(gates.secret_gate(body, "the state, line "))
        path = f"{_folder(staging, name or 'none')}/state.md"
        old = workspace.content(path)
        titled = body if body.startswith("# ") else f"# {name}: where things stand\n\n{body}"
        text = old[: read_header(old).body_start] + with_line_end(titled + "\n", line_end(old))
        keys = {"kind": "state", "author": staging.actor.name, "verified": str(staging.context.today)}
        workspace.write(path, set_keys(text, keys, line_end(old)))
        memory = staging.memory_at(Place(path))
        staging.record(memory)
        return Outcome("add", f"Set the state of {name}", created=memory.id)


@dataclass(frozen=True)
class AppendLog(Intent):
    text: str
    workstream: str = ""

    open_to_agents = is_own_record = True

    def stage(self, staging: Staging) -> Outcome:
        name, now, workspace = one_line(self.workstream), staging.context.now, staging.workspace
        staging.check(
            [
                *gates.given(self.text, "text", "say something"),
                *gates.secret_gate(self.text, "the text, line "),
            ]
        )
        path = f"{_folder(staging, name)}/log/{now:%Y-%m-%d}.md"
        content = workspace.content(path) or f"# {name + ' log' if name else 'Log'}, {now:%Y-%m-%d}\n\n"
        said = with_lf(self.text).strip().replace("\r", " ").replace("\n", "\n  ")
        line = "\n" * (not content.endswith("\n")) + f"- {now:%H:%M} {staging.actor.name}: {said}\n"
        workspace.write(path, content + with_line_end(line, line_end(content)))
        return Outcome("add", f"Add a line to {path}", created=staging.memory_at(Place(path)).id)
