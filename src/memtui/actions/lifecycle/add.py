"""Write a new memory, in scratch or in a workstream."""

from dataclasses import dataclass

from memtui.actions.engine import gates
from memtui.actions.engine.moving import justification_marks
from memtui.actions.engine.origin import quote_origin
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.use import RecordUse
from memtui.errors import UsageError
from memtui.layouts.git_notes import format_note, remark_count
from memtui.layouts.protocol import Draft
from memtui.model.change import Check, Verdict
from memtui.model.layer import Layer
from memtui.model.ports import OWN_REF
from memtui.model.proposal import Justification
from memtui.queries.similarity.duplicates import saying_the_same
from memtui.text.content import with_lf
from memtui.text.display import one_line, quoted


@dataclass(frozen=True)
class Add(Intent):
    title: str
    body: str = ""
    workstream: str = ""
    kind: str = ""
    sources: tuple[str, ...] = ()
    origin: str = ""
    """A message that it cites, and whose words it takes unless it is given its own."""
    anyway: bool = False
    """Write it even if a memory says nearly the same."""
    held: bool = False
    """Its author has just applied it, so that counts as its first use."""

    open_to_agents = True

    def on_commit(self, commit: str) -> "AddNote":
        """Return the same note as a git note. Refuse if that would drop something that was given."""
        given = {
            "workstream": self.workstream,
            "kind": self.kind.removeprefix("note"),
            "source": self.sources,
            "from": self.origin,
            "held": self.held,
        }
        dropped = [f"--{name}" for name, value in given.items() if value]
        if dropped:
            flags = ", ".join(dropped)
            raise UsageError(f"a git note holds only a title and a text; leave out {flags}, or the commit")
        return AddNote(commit, self.title, self.body)

    @property
    def mentions(self) -> tuple[str, ...] | None:
        return None if not self.anyway else (self.origin,) if self.origin else ()

    def stage(self, staging: Staging) -> Outcome:
        origin = quote_origin(staging, self.origin)
        title, body = one_line(self.title) or origin.title, self.body or origin.body
        workstream = one_line(self.workstream)
        layer = Layer.WORKSTREAM if workstream else Layer.SCRATCH
        if not title:
            staging.check(gates.given(title, "title", "give it a title"))
            return Outcome("add", "Add a memory")
        staging.check(gates.secret_gate(title, "the title, line "))
        staging.check(gates.secret_gate(body, "the body, line "))
        staging.check(gates.secret_gate("\n".join(self.sources), "the source on line "))
        if not staging.checks and (same := saying_the_same(staging.base, title, body)):
            if not self.anyway:
                return Outcome(
                    "add", f"{quoted(same.title)} says nearly the same", created=same.id, existing=same
                )
            staging.check([Check("duplicate", Verdict.WARNING, f"{quoted(same.title)} says nearly the same")])
        draft = Draft(
            title,
            with_lf(body).strip("\n"),
            layer,
            staging.actor.name,
            Justification(workstream, origin.sources + self.sources),
            keys={"kind": self.kind},
        )
        home, place = staging.place(draft)
        memory = staging.memory_at(place)
        staging.record(memory, marks=justification_marks(home, draft.justification))
        if self.held:
            RecordUse(memory.ref, workstream=workstream).write(staging, memory)
        return Outcome("add", f"Add {quoted(title)} to {workstream or layer}", created=memory.id)


@dataclass(frozen=True)
class AddNote(Intent):
    """Scratch that belongs to one commit. Git can lose one of two added at once, so it takes the lock."""

    commit: str
    title: str
    body: str = ""

    open_to_agents = is_own_record = is_contested = True

    def stage(self, staging: Staging) -> Outcome:
        commit, title = staging.context.history.resolve(self.commit), one_line(self.title)
        if not commit:
            raise UsageError(f"git knows no commit called {self.commit}")
        text = format_note(title, with_lf(self.body).strip("\n"), staging.actor.name, staging.context.today)
        staging.check(
            [*gates.given(title, "title", "give it a title"), *gates.secret_gate(text, "the note, line ")]
        )
        staging.extras["note"] = (commit.sha, text)
        earlier = (
            note
            for note in staging.context.history.notes([OWN_REF])
            if note.ref == OWN_REF and note.commit.startswith(commit.sha[:12])
        )
        name = f"note:{OWN_REF}/{commit.sha[:12]}-{1 + sum(map(remark_count, earlier))}"
        return Outcome("add", f"Add {quoted(title)} as a note on {commit.sha[:7]}", created=name)
