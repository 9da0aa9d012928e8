"""Everything known about a store at one moment."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from datetime import date, datetime
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from memtui.frozen import frozen
from memtui.model.approvals import Approvals
from memtui.model.audit import AuditLog, AuditRecord
from memtui.model.authority import Authority, Trust
from memtui.model.config import Config, StateLocation
from memtui.model.finding import OUTSIDE_FOLDER, Finding, Severity
from memtui.model.inbox import Incident, Message, Task, WorkItem
from memtui.model.layer import Layer, Status
from memtui.model.machine import Machine
from memtui.model.memory import Memory, Use
from memtui.model.paths import CODEOWNERS, CONFIG_PATH, LOCAL, OWN_SETTINGS, STATE, STATE_FOLDER, STATE_PARTS
from memtui.model.ports import Files, History, Presence, Unreadable, Unshared
from memtui.model.profile import Profile
from memtui.model.proposal import Approved, Proposal
from memtui.model.sessions import Sessions
from memtui.text.content import Text, text_sha256
from memtui.text.globs import matches
from memtui.text.plain_yaml import line_of_key

_SERIOUS_RULES = ("bad-config", OUTSIDE_FOLDER)

CacheKey = tuple[object, date, list[tuple[str, object]]]
"""The settings, the day, and each layout's name with its own key."""


@frozen(slots=True)
class ParsedFile:
    """What a layout found in one file."""

    source: Text | None
    memories: tuple[Memory, ...] = ()
    proposals: tuple[Proposal, ...] = ()
    findings: tuple[Finding, ...] = ()
    uses: tuple[Use, ...] = ()
    work_items: tuple[WorkItem, ...] = ()


@frozen
class StoreContext:
    """All that is needed to read a store: its files, git, config, audit log and the time."""

    files: Files
    history: History
    config: Config
    audit: AuditLog
    now: datetime
    machine: Machine
    trust: Trust
    findings: tuple[Finding, ...] = ()
    read_only: str = ""
    """Why nothing may be written; empty if writing is allowed."""
    external_files: frozenset[str] = frozenset()
    """The files that are shown as the store's, but read from a folder outside it."""
    personal_globs: tuple[str, ...] = ()
    """Files that their tools keep for one person, and that are private unless git tracks them."""
    mcp_definitions: Callable[[], Sequence[Mapping[str, object]]] = tuple
    """Returns the definitions of the tools of memtui's MCP server. The budget counts them."""
    assumed: tuple[Approved, ...] = ()
    """The texts that count as approved because the release that accepted the store did not see them."""
    start_folder: str = ""
    """The folder of the store in which a client is started. Only what the profiles load may depend on it."""
    sessions: Sessions = field(default_factory=Sessions)
    """What agents did with the notes on this machine. It is private, and empty until someone asks for it."""
    unshared_answers: dict[str, Unshared | None] | None = field(default=None, compare=False)
    """What `private_files` has found so far. Only plans keep this, since a .gitignore is not watched."""
    commit_answers: dict[str, Presence] = field(default_factory=dict, compare=False)
    """What git has said of each cited commit. A fetch can bring one, so the next reading asks again."""

    @property
    def working_folder(self) -> str:
        """The absolute path of `start_folder`."""
        return self.machine.locate(self.start_folder)

    def private_files(self, paths: Collection[str]) -> dict[str, Unshared]:
        """Return those of `paths` whose text the repository does not share, each with the reason."""
        answers = {} if self.unshared_answers is None else self.unshared_answers
        new_paths = [path for path in paths if path not in answers]
        unshared = self.history.unshared(new_paths) if new_paths else {}
        for path in new_paths:
            answers[path] = self._why_private(path, unshared.get(path))
        return {path: answer for path in paths if (answer := answers[path])}

    def _why_private(self, path: str, from_git: Unshared | None) -> Unshared | None:
        if path.startswith(LOCAL + "/"):
            return Unshared(f"{path} is kept for this clone alone")
        if path in self.external_files:
            return Unshared(f"{path} is read from a folder outside the project")
        if not from_git and self._is_personal(path):
            return Unshared(f"{path} is personal, and git does not track it")
        return from_git

    def surely_private_files(self, paths: Collection[str]) -> set[str]:
        """Return those of `paths` to which private text can be written."""
        return {path for path, unshared in self.private_files(paths).items() if unshared.is_certain}

    def _is_personal(self, path: str) -> bool:
        return any(matches(glob, path) for glob in self.personal_globs) and not self.history.is_tracked(path)

    def is_private(self, path: str) -> bool:
        return bool(self.private_files([path]))

    @property
    def today(self) -> date:
        return self.now.date()

    def content(self, path: str) -> str | None:
        """Return the file's text, or None if it is missing or cannot be read."""
        try:
            text = self.files.read(path)
        except Unreadable:
            return None
        return text.content if text else None

    def config_finding(self, key: str, message: str) -> Finding:
        """Return a warning about a top-level key of the config that is valid, but names what is not there."""
        return Finding("bad-config", CONFIG_PATH, line_of_key(self.content(CONFIG_PATH) or "", key), message)

    def folder_for(self, part: str) -> str:
        """Return the folder that holds that part of the native layout, such as "scratch"."""
        is_apart = part in STATE_PARTS and self.config.state != StateLocation() and self.files.exists(STATE)
        return STATE_FOLDER if is_apart else self.config.folder

    def approved_text(self, path: str, sha256: str) -> str | None:
        """Return the text with that hash from the audit log or, for a settings file, from the disk."""
        logged = self.audit.text_of(sha256)
        if logged is not None:
            return logged
        if path not in OWN_SETTINGS:
            return next((text.text for text in self.assumed if text.hash == sha256), None)
        current = self.content(path)
        return current if current is not None and text_sha256(current) == sha256 else None

    @cached_property
    def watch(self) -> Approvals:
        """The state of the watch for unreviewed changes. It knows the approved texts only by hash."""
        at_start = Approvals(self.trust, assumed=self.assumed)
        if not self.audit.entries:
            return at_start
        settings = tuple(map(self.content, OWN_SETTINGS))
        return self.audit.replay(
            ("approvals", self.assumed, settings),
            at_start,
            lambda earlier, entries: earlier.after(entries, self.approved_text),
        )

    @cached_property
    def approvals(self) -> Approvals:
        """Like `watch`, with the approved texts themselves. Finding those may run git."""
        return self.watch.with_texts(self.approved_text)

    @cached_property
    def written_authority(self) -> Authority:
        """The owners and signers as the files now give them, reviewed or not."""
        texts = (self.content(path) for path in CODEOWNERS)
        codeowners = next((text for text in texts if text), "")
        return Authority(self.config.owners, self.config.signers, codeowners)

    @cached_property
    def authority(self) -> Authority:
        """The owners and signers in force."""
        return self.watch.authority.over(self.written_authority)


class _ByPath(Mapping[str, Sequence[Memory]]):
    """The memories by file. Those of one file are adjacent, so only the end of each run is stored."""

    def __init__(self, memories: Sequence[Memory], parsed_files: Mapping[str, ParsedFile]) -> None:
        self._memories, self._parsed_files = memories, parsed_files
        self._ends = {memory.path: position for position, memory in enumerate(memories, 1)}

    def __getitem__(self, path: str) -> Sequence[Memory]:
        return self._memories[self._ends[path] - len(self._parsed_files[path].memories) : self._ends[path]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ends)

    def __len__(self) -> int:
        return len(self._ends)


@frozen(eq=False)
class Snapshot:
    """A whole store as it was read at one moment. It never changes."""

    context: StoreContext
    cache_key: CacheKey
    """All that the parsed files depend on, apart from their own text."""
    layout_names: frozenset[str]
    parsed_files: Mapping[str, ParsedFile]
    memories: tuple[Memory, ...]
    find_proposals: Callable[[], tuple[Proposal, ...]]
    """Some proposals are slow to work out, and most readers need none."""
    profiles: tuple[Profile, ...]
    """Heaviest first."""
    findings: tuple[Finding, ...]
    work_items: tuple[WorkItem, ...] = ()
    links: frozenset[str] = frozenset()
    """The files that were read through a link."""
    marked_blocks: tuple[Memory, ...] = ()
    """The blocks that an audit entry, a use or a proposal names. Any other is made when it is asked for."""
    instructions: Callable[[], Mapping[str, Sequence[Memory]]] = dict
    """Returns the files, links and settings that govern a reader and are no memories, by path."""

    @property
    def proposals(self) -> tuple[Proposal, ...]:
        return self.find_proposals()

    @cached_property
    def by_ref(self) -> Mapping[str, Memory]:
        return {m.path if m.line_count is None else m.id: m for m in (*self.memories, *self.marked_blocks)}

    @cached_property
    def proposals_by_id(self) -> Mapping[str, Sequence[Proposal]]:
        by_id: dict[str, list[Proposal]] = {}
        for proposal in self.proposals:
            by_id.setdefault(proposal.id, []).append(proposal)
        return by_id

    @cached_property
    def proposals_by_subject_path(self) -> Mapping[str, Sequence[Proposal]]:
        by_path: dict[str, list[Proposal]] = {}
        for proposal in self.proposals:
            if proposal.subject:
                by_path.setdefault(proposal.subject.path, []).append(proposal)
        return by_path

    @cached_property
    def uses_by_id(self) -> Mapping[str, Sequence[Use]]:
        return group_uses(use for parsed_file in self.parsed_files.values() for use in parsed_file.uses)

    @cached_property
    def by_path(self) -> Mapping[str, Sequence[Memory]]:
        return _ByPath(self.memories, self.parsed_files)

    def memories_of(self, layout: str) -> Sequence[Memory]:
        return self._by_layout.get(layout, ())

    @cached_property
    def _by_layout(self) -> Mapping[str, Sequence[Memory]]:
        by_layout: dict[str, list[Memory]] = {}
        for layout, memories in groupby(self.memories, attrgetter("layout")):
            by_layout.setdefault(layout, []).extend(memories)
        return by_layout

    @property
    def messages(self) -> list[Message]:
        return [work_item for work_item in self.work_items if isinstance(work_item, Message)]

    @property
    def incidents(self) -> list[Incident]:
        return [work_item for work_item in self.work_items if isinstance(work_item, Incident)]

    @property
    def tasks(self) -> list[Task]:
        return [work_item for work_item in self.work_items if isinstance(work_item, Task)]

    @cached_property
    def policies(self) -> tuple[Memory, ...]:
        """The policies in force."""
        return tuple(m for m in self.memories if m.layer is Layer.POLICY and m.status is Status.ACTIVE)

    @cached_property
    def workstreams(self) -> tuple[str, ...]:
        return tuple(sorted({m.workstream for m in self.memories if not m.is_archived} - {""}))

    @cached_property
    def authors(self) -> tuple[str, ...]:
        names = {memory.author.casefold(): memory.author for memory in self.memories if memory.author}
        return tuple(names[key] for key in sorted(names))

    def own_name(self, real_path: str) -> str:
        """Return the path of a file's memories. It is a link's, if the file is read only through that."""
        return self._links_by_target.get(real_path, real_path)

    @cached_property
    def _links_by_target(self) -> Mapping[str, str]:
        return {self.context.files.real(link): link for link in self.links}

    def record_of(self, memory: Memory) -> AuditRecord | None:
        return self.context.audit.record_of(memory)

    def members(self, workstream: str) -> list[Memory]:
        """List the workstream's memories that are not archived."""
        name = workstream.casefold()
        return [m for m in self.memories if m.workstream.casefold() == name and not m.is_archived]

    @property
    def serious_findings(self) -> list[Finding]:
        """The findings that may make any answer about the store wrong."""
        return [f for f in self.findings if f.severity is Severity.ERROR or f.rule in _SERIOUS_RULES]

    @property
    def folders_to_ask_about(self) -> list[Finding]:
        """The settings that name a folder outside the project. Each finding's `other` is its folder."""
        return [finding for finding in self.findings if finding.rule == OUTSIDE_FOLDER]

    def findings_on(self, memory: Memory) -> list[Finding]:
        return [f for f in self.findings if f.path == memory.path and memory.has_line(f.line)]


def group_uses(uses: Iterable[Use]) -> dict[str, list[Use]]:
    """Group uses by the id of their memory."""
    by_id: dict[str, list[Use]] = {}
    for use in uses:
        by_id.setdefault(use.memory, []).append(use)
    return by_id
