"""The Squad layout: who loads what, and where a memory goes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC
from functools import cached_property
from typing import Self

from memtui.layouts.archive_folder import ARCHIVE_FOLDERS, path_before_archive
from memtui.layouts.archiver import Place
from memtui.layouts.file_reader import is_readme
from memtui.layouts.overlay import ExternalFiles
from memtui.layouts.profiles import build_profile
from memtui.layouts.protocol import Draft, Layout, RulePlaces
from memtui.layouts.skills import skill_scope
from memtui.layouts.squad import ROOTS
from memtui.layouts.squad.archiver import SquadArchiver, append_entry
from memtui.layouts.squad.formatting import format_entry
from memtui.layouts.squad.reader import NAME, read_file, read_submission
from memtui.layouts.squad.roles import SKILL_FOLDERS, SKILLS, TEAM, Shape, SquadRole, role_of
from memtui.layouts.squad.state import BRANCH, LiveState, live_state
from memtui.layouts.workspace import Workspace
from memtui.model.config import Ceilings
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.paths import HELD, PRIVATE_HELD
from memtui.model.ports import Unreadable
from memtui.model.profile import LoadedFile, Profile, tokens_of
from memtui.model.proposal import Proposal
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text
from memtui.text.display import one_line
from memtui.text.outline import Outline
from memtui.text.regex import Regex
from memtui.text.splice import slug

# The sizes past which Squad's clean-up moves text out of what the agents load (Squad 0.11).
_DECISIONS_ARCHIVED_AT = 20_480
_HISTORY_ARCHIVED_AT = 15_360
_WARN_AT_SHARE = 0.8

_ROUTING = "squad-routing"
"""The place for a policy that only the coordinator needs."""
_PROMPT_FOLDER = ".github/agents"
_PROMPT = f"{_PROMPT_FOLDER}/squad.agent.md"
"""Squad's own prompt for the coordinator."""
_HELD_FOLDERS = (HELD, PRIVATE_HELD)
_INBOX_FILE = Regex(r"decisions/inbox/[^/.][^/]*")
_AGENT_NAME = Regex(r"[^\W_][\w .-]*")


class SquadLayout(Layout):
    name = NAME
    is_primary = True
    fixed_headings = ("learnings", "active decisions", "patterns", "anti-patterns")
    default_ceilings = Ceilings(rule_bytes=20_000, topic_files=0, fact_words=0)

    def __init__(self, context: StoreContext, roots: Sequence[str]) -> None:
        super().__init__(context)
        self.roots = roots
        self.root = roots[0]
        """The folder that Squad reads. A legacy folder beside it is shown as archived."""
        self._ledger = f"{self.root}/decisions.md"
        self._routing = f"{self.root}/routing.md"

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        roots = [root for root in ROOTS if context.files.exists(root)]
        return cls(context, roots) if roots else None

    # State that is kept elsewhere

    @classmethod
    def read_external_files(cls, context: StoreContext) -> ExternalFiles | None:
        layout = cls.detect(context)
        if layout and layout._state:
            return layout._state.files(context)
        return None

    @cached_property
    def _state(self) -> LiveState | None:
        return live_state(self.context, self.root)

    def why_locked(self, path: str) -> str:
        if self._state and self._state.holds(path):
            why = "memtui reads it there, but Squad writes it with no lock that memtui could take"
            return f"Squad keeps this team's live state {self._state.where}; {why}, so it is read-only"
        return ""

    # Reading

    @property
    def folders(self) -> Sequence[str]:
        return (*self.roots, *SKILL_FOLDERS, *_HELD_FOLDERS, *ARCHIVE_FOLDERS, _PROMPT_FOLDER)

    @property
    def single_files(self) -> Sequence[str]:
        """The state branch's ref, which is only watched."""
        return (f".git/refs/heads/{BRANCH}",) if self._state else ()

    def claims(self, path: str) -> bool:
        return bool(self._inbox_path(path) or self._role_and_agent(path))

    def read(self, path: str, text: Text) -> ParsedFile:
        if inbox_path := self._inbox_path(path):
            return read_submission(path, text, held=path != inbox_path)
        role_and_agent = self._role_and_agent(path)
        assert role_and_agent
        role, agent = role_and_agent
        return read_file(path, text, role, agent, self.context.today)

    def _inbox_path(self, path: str) -> str:
        """Return where a proposal lies when it is not held, or "" for any other file."""
        for folder in _HELD_FOLDERS:
            path = path.removeprefix(folder + "/")
        root, _, within = path.partition("/")
        return path if root == self.root and _is_submission(within) else ""

    def _role_and_agent(self, path: str) -> tuple[SquadRole, str] | None:
        """Return what a file is and whose it is, or None if it is not Squad's."""
        original = path_before_archive(path)
        if original != path:
            return _archived(self._role_and_agent(original), as_whole_file=True)
        root, _, within = path.partition("/")
        if root == self.root:
            return role_of(within)
        if root in self.roots:  # the legacy folder
            if _is_submission(within):
                return SquadRole(Layer.SCRATCH, Load.ARCHIVE), ""
            return _archived(role_of(within))
        if f"{root}/skills" in SKILL_FOLDERS and within.startswith("skills/"):
            return role_of(within)
        return None

    def findings(self) -> Iterator[Finding]:
        if self._state and not self._state.files(self.context):
            message = f"Squad keeps this team's live state {self._state.where}, which is not here; fetch it"
            yield Finding("unreadable", f"{self.root}/config.json", 1, message)
        second_ledger = f"{self.root}/decisions/decisions.md"
        if self.context.files.exists(second_ledger):
            message = f"no agent loads this second ledger; what should load belongs in {self._ledger}"
            yield Finding("orphan", second_ledger, 1, message, Severity.NOTE)
        yield from self._histories_without_agent()

    def _histories_without_agent(self) -> Iterator[Finding]:
        """Yield a finding for each history whose agent has no charter and is not on the roster."""
        roster_path = f"{self.root}/team.md"
        roster = (self.context.content(roster_path) or "").lower().replace("-", " ")
        agents = self.workstreams() if roster else set()
        unlisted = (agent for agent in sorted(agents) if agent.lower().replace("-", " ") not in roster)
        strays = [agent for agent in unlisted if not self.context.files.exists(self._charter(agent))]
        advice = "add it to the team, or archive its history"
        for agent in strays:
            yield Finding(
                "orphan",
                self._history(agent),
                1,
                f"{agent} has no charter and is not in {roster_path}; {advice}",
                Severity.NOTE,
                cause="histories of agents who are not on the team",
                # If most agents are like this, the team starts them without a roster on purpose.
                is_default=2 * len(strays) < len(agents),
            )

    def workstreams(self) -> set[str]:
        """List the agents, each of which is a workstream."""
        agent_file = re.compile(rf"{re.escape(self.root)}/agents/([^/_][^/]*)/(?:charter|history)\.md")
        paths = self.context.files.walk(self.root)
        matches = (
            agent_file.fullmatch(path) for path in paths if path.endswith(("/charter.md", "/history.md"))
        )
        return {match[1] for match in matches if match}

    def _charter(self, agent: str) -> str:
        return f"{self.root}/agents/{agent}/charter.md"

    def _history(self, agent: str) -> str:
        return f"{self.root}/agents/{agent}/history.md"

    def _agent(self, name: str) -> str:
        """Return the folder name of the agent called `name`, or "" if the team has no such agent."""
        if not name:
            return ""
        exists = self.context.files.exists
        for folder in (slug(name), name):
            own_files = (self._charter(folder), self._history(folder))
            if _AGENT_NAME.fullmatch(folder) and any(map(exists, own_files)):
                return folder
        return ""

    # What loads at start-up

    def profiles(self, memories: Sequence[Memory]) -> Iterator[Profile]:
        shared = {
            self._ledger: Layer.DECISION,
            f"{self.root}/identity/now.md": Layer.WORKSTREAM,
            f"{self.root}/identity/wisdom.md": Layer.WORKSTREAM,
        }
        shared_files = self._loaded(shared)
        agents = self.workstreams()
        for agent in sorted(agents):
            personal = {self._charter(agent): Layer.POLICY, self._history(agent): Layer.WORKSTREAM}
            yield self._profile(agent, [*self._loaded(personal), *shared_files])
        if not agents:
            yield self._profile("agent", shared_files)
        rules = (_PROMPT, f"{self.root}/team.md", self._routing, f"{self.root}/casting/registry.json")
        coordinator = self._profile("coordinator", self._loaded(dict.fromkeys(rules, Layer.POLICY)))
        if coordinator.files and "coordinator" not in agents:
            yield coordinator

    def _profile(self, agent: str, files: Sequence[LoadedFile]) -> Profile:
        profile = build_profile(self, f"{NAME}:{agent}", files)
        return replace(profile, workstreams=frozenset({agent, TEAM, SKILLS}))

    def _loaded(self, layer_by_path: Mapping[str, Layer]) -> list[LoadedFile]:
        files = []
        for path, layer in layer_by_path.items():
            try:
                text = self.context.files.read(path)
            except Unreadable:
                continue
            if not text:
                continue
            file = LoadedFile(path, layer, text.size, tokens_of(text.content), text.content)
            if path == _PROMPT:
                file = replace(file, is_vendors=True, note="fixed cost: Squad's own prompt")
            files.append(file)
        return files

    def scoped_files(self, memories: Sequence[Memory]) -> Mapping[str, str]:
        skills = [memory for memory in memories if memory.workstream == SKILLS and not memory.is_archived]
        return {skill.path: skill_scope(skill.path) for skill in skills if skill.path.endswith("/SKILL.md")}

    # Writing

    @cached_property
    def archiver(self) -> SquadArchiver:
        return SquadArchiver(self.context, self.root)

    def suggest_workstream(self, memory: Memory) -> str:
        """Return its agent. A proposal from someone who has no folder goes to the whole team."""
        agent = self._agent_of(memory)
        return TEAM if not agent and self._inbox_path(memory.path) else agent

    def _agent_of(self, memory: Memory) -> str:
        """Return the memory's author, or else the agent whose name its file starts with."""
        return self._agent(memory.author) or self._agent(memory.path.rpartition("/")[2].partition("-")[0])

    @property
    def rule_places(self) -> RulePlaces:
        folders = (f"{self.root}/skills", *SKILL_FOLDERS)
        return RulePlaces(skills_folder=next(filter(self.context.files.exists, folders), folders[0]))

    def destinations(self, draft: Draft) -> Sequence[str]:
        if not self._accepts(draft):
            return ()
        if draft.layer is not Layer.POLICY:
            return (NAME,)
        return (_ROUTING, NAME) if draft.beside == self._routing else (NAME, _ROUTING)

    def _accepts(self, draft: Draft) -> bool:
        if draft.layer is Layer.WORKSTREAM:
            workstream = draft.justification.workstream
            is_team_note = workstream == TEAM and draft.load is Load.ON_DEMAND
            return is_team_note or bool(self._agent(workstream))
        # Squad deletes old logs, so scratch is not safe there.
        return draft.layer is not Layer.SCRATCH and draft.load in (None, Load.ALWAYS)

    def options(self, draft: Draft) -> set[str]:
        if draft.layer is Layer.POLICY and draft.placement.into != _ROUTING:
            return {"workstream"}
        return super().options(draft)

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        agent = self._agent(draft.justification.workstream)
        if draft.layer is Layer.WORKSTREAM and draft.load not in (None, Load.ALWAYS):
            return self._write_note(agent, draft, workspace)
        if draft.layer is Layer.WORKSTREAM:
            path, opening = self._history(agent), f"# {agent}\n\n## Learnings\n"
        elif draft.placement.into == _ROUTING:
            path, opening = self._routing, "# Routing\n"
        elif draft.layer is Layer.POLICY and agent:
            path, opening = self._charter(agent), f"# {agent}\n"
        else:  # every agent loads the ledger, so a policy for all of them goes there too
            path, opening = self._ledger, "# Decisions\n"
        is_team_policy = draft.layer is Layer.POLICY and path == self._ledger
        text = format_entry(draft, self.context.today, is_team_policy=is_team_policy)
        return append_entry(workspace, path, text, opening)

    def _write_note(self, agent: str, draft: Draft, workspace: Workspace) -> Place:
        """Write a file of its own in the agent's folder or the team's, where it loads only on demand."""
        name = slug(draft.title)
        if name.startswith(("charter", "history")):  # those names have a meaning to Squad
            name = f"note-{name}"
        folder = f"agents/{agent}" if agent else "identity/on-demand"
        path = workspace.free_path(f"{self.root}/{folder}/{name}.md")
        workspace.write(path, format_entry(draft, self.context.today, level=1))
        return Place(path)

    def write_warnings(self, path: str, before: str, after: Text) -> Iterator[str]:
        if path == self._ledger:
            limit, clean_up = _DECISIONS_ARCHIVED_AT, "archives older decisions"
        elif re.fullmatch(rf"{re.escape(self.root)}/agents/[^/]+/history\.md", path):
            limit, clean_up = _HISTORY_ARCHIVED_AT, "summarises it"
        else:
            return
        if after.size >= _WARN_AT_SHARE * limit:
            where = "past" if after.size > limit else "near"
            yield f"{path} will be {after.size:,} bytes, {where} the {limit:,} at which Squad {clean_up}"
        if after.content.startswith(before):
            added = Outline(after.content[len(before) :])
            if any(re.match("###? ", added.lines[index]) for index in added.fenced):
                yield "a line of code looks like a heading, and Squad's clean-up may split the entry there"

    # Proposals

    def hold(self, proposal: Proposal, held: bool, workspace: Workspace) -> str:
        """Move a held proposal out of the inbox, where Squad would merge it."""
        path = self._inbox_path(proposal.path)
        if held:
            folder = PRIVATE_HELD if self.context.is_private(path) else HELD
            path = f"{folder}/{path}"
        path = workspace.free_path(path)
        workspace.move(proposal.path, path)
        return path

    def mailbox(self, proposal: Proposal) -> str:
        agent = ""
        if proposal.subject and self._inbox_path(proposal.path):
            agent = self._agent_of(proposal.subject)
        agent = agent or self._agent(proposal.author)
        return self._history(agent) if agent else ""

    def format_reply(self, message: str, sender: str) -> str:
        stamp = self.context.now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        return one_line(f"📌 Team update ({stamp}): {message} — decided by {sender}")


def _is_submission(within: str) -> bool:
    return bool(_INBOX_FILE.fullmatch(within)) and not is_readme(within.rpartition("/")[2])


def _archived(
    role_and_agent: tuple[SquadRole, str] | None, as_whole_file: bool = False
) -> tuple[SquadRole, str] | None:
    if not role_and_agent:
        return None
    role, agent = role_and_agent
    shape = Shape.WHOLE if as_whole_file else role.shape
    return replace(role, load=Load.ARCHIVE, shape=shape), agent
