"""The Squad layout: who loads what, and where a memory goes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC
from functools import cached_property
from typing import Self

from memtui.layouts.archive_folder import ARCHIVE_FOLDERS, path_before_archive
from memtui.layouts.overlay import ExternalFiles
from memtui.layouts.protocol import Draft, Layout, Place, is_readme
from memtui.layouts.squad.archiver import SquadArchiver
from memtui.layouts.squad.formatting import format_entry
from memtui.layouts.squad.reader import NAME, read_file, read_submission
from memtui.layouts.squad.roles import SKILL_FOLDERS, SKILLS, TEAM, Shape, SquadRole, role_of
from memtui.layouts.squad.state import BRANCH, LiveState, live_state
from memtui.layouts.workspace import Workspace
from memtui.model.config import Ceilings
from memtui.model.finding import Finding, Severity
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.paths import HELD, PRIVATE_HELD
from memtui.model.ports import Unreadable
from memtui.model.profile import LoadedFile, Profile, tokens_of
from memtui.model.proposal import Proposal
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text, line_end, with_line_end
from memtui.text.display import one_line
from memtui.text.outline import Outline
from memtui.text.splice import slug

# The sizes past which Squad's clean-up moves text out of what the agents load (Squad 0.11).
DECISIONS_ARCHIVED_AT = 20_480
HISTORY_ARCHIVED_AT = 15_360
_NEAR = 0.8

_COORDINATOR_PROMPT = ".github/agents/squad.agent.md"
_INBOX_FILE = re.compile(r"decisions/inbox/[^/.][^/]*")
_HELD_IN = (HELD, PRIVATE_HELD)


def _is_submission(within: str) -> bool:
    return bool(_INBOX_FILE.fullmatch(within)) and not is_readme(within.rpartition("/")[2])


class SquadLayout(Layout):
    name = NAME
    markers = (".squad/", ".ai-team/")
    is_primary = True
    default_ceilings = Ceilings(rule_bytes=20_000, topic_files=0, fact_words=0)

    def __init__(self, context: StoreContext, roots: Sequence[str]) -> None:
        super().__init__(context)
        self.roots = roots
        self.root = roots[0]
        """The one that Squad reads. A legacy folder beside it is shown as archived."""

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        roots = [marker[:-1] for marker in cls.markers if context.files.exists(marker[:-1])]
        return cls(context, roots) if roots else None

    @property
    def folders(self) -> Sequence[str]:
        return (
            *self.roots,
            *SKILL_FOLDERS,
            *_HELD_IN,
            *ARCHIVE_FOLDERS,
            _COORDINATOR_PROMPT.rpartition("/")[0],
        )

    @cached_property
    def archiver(self) -> SquadArchiver:
        return SquadArchiver(self.context, self.root)

    def likely_paths(self, name: str) -> Sequence[str]:
        return [name.removeprefix(f"{NAME}:").partition("#")[0]]

    def _inbox_path(self, path: str) -> str:
        """Where a proposal lies when it is not held; empty for any other file."""
        for folder in _HELD_IN:
            path = path.removeprefix(folder + "/")
        root, _, within = path.partition("/")
        return path if root == self.root and _is_submission(within) else ""

    def _role(self, path: str) -> tuple[SquadRole, str] | None:
        if (original := path_before_archive(path)) != path:
            found = self._role(original)
            return found and (replace(found[0], load=Load.ARCHIVE, shape=Shape.WHOLE), found[1])
        root, _, within = path.partition("/")
        if root not in self.roots:
            return (
                role_of(within)
                if f"{root}/skills" in SKILL_FOLDERS and within.startswith("skills/")
                else None
            )
        found = role_of(within)
        if root != self.root and _is_submission(within):
            found = SquadRole(Layer.SCRATCH, Load.ARCHIVE), ""
        return found if root == self.root or not found else (replace(found[0], load=Load.ARCHIVE), found[1])

    def claims(self, path: str) -> bool:
        return bool(self._inbox_path(path) or self._role(path))

    def read(self, path: str, text: Text) -> ParsedFile:
        if inbox_path := self._inbox_path(path):
            return read_submission(path, text, held=path != inbox_path)
        role = self._role(path)
        assert role
        return read_file(path, text, *role, self.context.today)

    def _text(self, path: str) -> Text | None:
        try:
            return self.context.files.read(path)
        except Unreadable:
            return None

    @classmethod
    def read_external_files(cls, context: StoreContext) -> ExternalFiles | None:
        layout = cls.detect(context)
        return layout._state.files(context) if layout and layout._state else None

    @cached_property
    def _state(self) -> LiveState | None:
        return live_state(self.context, self.root)

    @property
    def single_files(self) -> Sequence[str]:
        """Only to be watched."""
        return (f".git/refs/heads/{BRANCH}",) if self._state else ()

    def why_locked(self, path: str) -> str:
        if self._state and self._state.holds(path):
            why = "memtui reads it there, but Squad writes it with no lock that memtui could take"
            return f"Squad keeps this team's live state {self._state.where}; {why}, so it is read-only"
        return ""

    def findings(self) -> Iterable[Finding]:
        if self._state and not self._state.files(self.context):
            message = f"Squad keeps this team's live state {self._state.where}, which is not here; fetch it"
            yield Finding("unreadable", f"{self.root}/config.json", 1, message)
        if self.context.files.exists(stray := f"{self.root}/decisions/decisions.md"):
            message = (
                f"no agent loads this second ledger; what should load belongs in {self.root}/decisions.md"
            )
            yield Finding("orphan", stray, 1, message, Severity.NOTE)

    def profiles(self, memories: Sequence[Memory], work_items: Sequence[WorkItem]) -> Iterable[Profile]:
        root = self.root
        shared = {
            f"{root}/decisions.md": Layer.DECISION,
            f"{root}/identity/now.md": Layer.WORKSTREAM,
            f"{root}/identity/wisdom.md": Layer.WORKSTREAM,
        }
        agents = self.workstreams()
        for agent in sorted(agents):
            own = {self._charter(agent): Layer.POLICY, self._history(agent): Layer.WORKSTREAM}
            yield self._profile(agent, own | shared)
        if not agents:
            yield self._profile("agent", shared)
        rules = (
            _COORDINATOR_PROMPT,
            f"{root}/team.md",
            f"{root}/routing.md",
            f"{root}/casting/registry.json",
        )
        coordinator = self._profile("coordinator", dict.fromkeys(rules, Layer.POLICY))
        if coordinator.files and "coordinator" not in agents:
            yield coordinator

    def workstreams(self) -> set[str]:
        own_file = re.compile(rf"{re.escape(self.root)}/agents/([^/_][^/]*)/(?:charter|history)\.md")
        matches = map(own_file.fullmatch, self.context.files.walk(self.root))
        return {found[1] for found in matches if found}

    def _profile(self, reader: str, layers: dict[str, Layer]) -> Profile:
        texts = {path: text for path in layers if (text := self._text(path))}
        files = (
            LoadedFile(path, layers[path], t.size, tokens_of(t.content), t.content)
            for path, t in texts.items()
        )
        return replace(self.profile(f"{NAME}:{reader}", files), workstreams=frozenset({reader, TEAM, SKILLS}))

    def _charter(self, agent: str) -> str:
        return f"{self.root}/agents/{agent}/charter.md"

    def _history(self, agent: str) -> str:
        return f"{self.root}/agents/{agent}/history.md"

    def _agent(self, name: str) -> str:
        """The folder of the agent called `name`; empty if the team has none."""
        exists = self.context.files.exists
        names = (spelling for spelling in (slug(name), name) if re.fullmatch(r"[^\W_][\w .-]*", spelling))
        return next((n for n in names if name and (exists(self._charter(n)) or exists(self._history(n)))), "")

    def own_workstream(self, memory: Memory) -> str:
        return self._agent(memory.author) or self._agent(memory.path.rpartition("/")[2].partition("-")[0])

    def destinations(self, draft: Draft) -> Sequence[str]:
        return (NAME,) if self._accepts(draft) else ()

    def _accepts(self, draft: Draft) -> bool:
        if draft.layer is Layer.WORKSTREAM:
            return bool(self._agent(draft.justification.workstream))
        # Squad deletes old logs, so scratch is not safe there.
        return draft.layer is not Layer.SCRATCH and draft.load in (None, Load.ALWAYS)

    def options(self, draft: Draft) -> set[str]:
        return {"workstream"} if draft.layer is Layer.POLICY else super().options(draft)

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        agent, today = self._agent(draft.justification.workstream), self.context.today
        if draft.layer is Layer.WORKSTREAM and draft.load not in (None, Load.ALWAYS):
            name = re.sub(r"^(?=charter|history)", "note-", slug(draft.title))
            path = workspace.free_path(f"{self.root}/agents/{agent}/{name}.md")
            workspace.write(path, format_entry(draft, today, level=1))
            return Place(path)
        if draft.layer is Layer.WORKSTREAM:
            path, opening = self._history(agent), f"# {agent}\n\n## Learnings\n"
        elif draft.layer is Layer.DECISION:
            path, opening = f"{self.root}/decisions.md", "# Decisions\n"
        elif agent:
            path, opening = self._charter(agent), f"# {agent}\n"
        else:
            path, opening = f"{self.root}/routing.md", "# Routing\n"
        text = format_entry(draft, today)
        line = workspace.append(path, text, opening)
        return Place(path, line, with_line_end(text, line_end(workspace.content(path))))

    def hold(self, proposal: Proposal, held: bool, workspace: Workspace) -> str:
        path = self._inbox_path(proposal.path)
        if held:
            path = f"{PRIVATE_HELD if self.context.is_private(path) else HELD}/{path}"
        path = workspace.free_path(path)
        workspace.move(proposal.path, path)
        return path

    def mailbox(self, proposal: Proposal) -> str:
        is_submitted = proposal.subject and self._inbox_path(proposal.path)
        agent = self.own_workstream(proposal.subject) if proposal.subject and is_submitted else ""
        agent = agent or self._agent(proposal.author)
        return agent and self._history(agent)

    def format_reply(self, message: str, sender: str) -> str:
        stamp = self.context.now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        return one_line(f"📌 Team update ({stamp}): {message} — decided by {sender}")

    def size_warnings(self, path: str, before: str, after: Text) -> Iterable[str]:
        if path == f"{self.root}/decisions.md":
            limit, fate = DECISIONS_ARCHIVED_AT, "archives older decisions"
        elif re.fullmatch(rf"{re.escape(self.root)}/agents/[^/]+/history\.md", path):
            limit, fate = HISTORY_ARCHIVED_AT, "summarises it"
        else:
            return
        if after.size >= _NEAR * limit:
            where = "past" if after.size > limit else "near"
            yield f"{path} will be {after.size:,} bytes, {where} the {limit:,} at which Squad {fate}"
        if after.content.startswith(before):
            added = Outline(after.content[len(before) :])
            if any(re.match("###? ", added.lines[index]) for index in added.fenced):
                yield "a line of code looks like a heading, and Squad's clean-up may split the entry there"
