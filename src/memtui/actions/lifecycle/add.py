"""Write a new memory, in scratch or in a workstream."""

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction, NeedsOwner
from memtui.actions.engine.moving import justification_marks
from memtui.actions.engine.origin import quote_origin
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.use import RecordUse
from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.layouts.git_notes.layout import format_note, remark_count
from memtui.layouts.protocol import Draft
from memtui.model.layer import Layer
from memtui.model.ports import OWN_REF
from memtui.model.proposal import Justification
from memtui.queries.similarity.duplicates import find_repeated_memory
from memtui.text.content import with_lf
from memtui.text.display import one_line, quoted


@frozen
class Add(Intent):
    title: str
    body: str = ""
    workstream: str = ""
    kind: str = ""
    sources: tuple[str, ...] = ()
    origin: str = ""
    """A message that it cites. If it has no title or body, it takes the message's."""
    anyway: bool = False
    """Write it even if a memory says nearly the same."""
    held: bool = False
    """Its author has just applied it and it worked, which counts as its first use."""

    audit = AuditAction("add", needs_owner=NeedsOwner.NEVER)
    open_to_agents = True

    def on_commit(self, commit: str) -> "AddNote":
        """Return the same note as a git note. Refuse if that would drop something that was given."""
        given = {
            "workstream": self.workstream,
            "kind": self.kind not in ("", "note"),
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
    def items_to_read(self) -> tuple[str, ...] | None:
        if not self.anyway:  # it must be compared with every memory
            return None
        return (self.origin,) if self.origin else ()

    def stage(self, staging: Staging) -> Outcome:
        origin = quote_origin(staging, self.origin)
        title = one_line(self.title) or origin.title
        body = self.body or origin.body
        if not title:
            staging.check(gates.required(title, "title", "give it a title"))
            return Outcome("Add a memory")
        secrets = [
            *gates.secret_gate(title, "the title, line "),
            *gates.secret_gate(body, "the body, line "),
            *gates.secret_gate("\n".join(self.sources), "the source on line "),
        ]
        staging.check(secrets)
        duplicate = None if secrets else find_repeated_memory(staging.base, title, body)
        if duplicate:
            message = f"{quoted(duplicate.title)} says nearly the same"
            if not self.anyway:
                return Outcome(message, created=duplicate.id, existing=duplicate)
            staging.warn("duplicate", message)

        workstream = one_line(self.workstream)
        layer = Layer.WORKSTREAM if workstream else Layer.SCRATCH
        draft = Draft(
            title=title,
            body=with_lf(body).strip("\n"),
            layer=layer,
            author=staging.actor.name,
            justification=Justification(workstream, origin.sources + self.sources),
            keys={"kind": self.kind},
        )
        layout, place = staging.place(draft)
        memory = staging.memory_at(place)
        staging.entry.record(memory, marks=justification_marks(layout, draft.justification))
        if self.held:
            RecordUse(memory.ref, workstream=workstream).write(staging, memory)
        return Outcome(f"Add {quoted(title)} to {workstream or layer}", created=memory.id)


@frozen
class AddNote(Intent):
    """A git note on one commit. Git can lose one of two notes added at once, so it takes the lock."""

    commit: str
    title: str
    body: str = ""

    audit = AuditAction("add", needs_owner=NeedsOwner.NEVER)
    open_to_agents = True
    skips_audit = True
    needs_lock = True

    def stage(self, staging: Staging) -> Outcome:
        history = staging.context.history
        commit = history.resolve(self.commit)
        if not commit:
            raise UsageError(f"git knows no commit called {self.commit}")
        title = one_line(self.title)
        text = format_note(title, with_lf(self.body).strip("\n"), staging.actor.name, staging.context.today)
        staging.check(gates.required(title, "title", "give it a title"))
        staging.check(gates.secret_gate(text, "the note, line "))
        short_sha = commit.sha[:12]
        notes = [note for note in history.notes([OWN_REF]) if note.ref == OWN_REF]
        earlier = [note for note in notes if note.commit.startswith(short_sha)]
        number = 1 + sum(remark_count(note) for note in earlier)
        return Outcome(
            f"Add {quoted(title)} as a note on {commit.sha[:7]}",
            created=f"note:{OWN_REF}/{short_sha}-{number}",
            note=(commit.sha, text),
        )
