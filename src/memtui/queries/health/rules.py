"""Every rule, and a store's findings under them. The names are a contract."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from weakref import WeakKeyDictionary

from memtui.errors import UsageError
from memtui.model.audit import AuditEntry
from memtui.model.finding import Finding, Severity
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.audit_log import verify_log
from memtui.queries.health import content, index, lifecycle, links, repeats, size, trust
from memtui.queries.health.check_context import CheckContext
from memtui.queries.lookup import store_name
from memtui.text.content import text_sha256

DISMISS = "dismiss"
Finder = Callable[[CheckContext], Iterable[Finding]]


def _in_files(survey: CheckContext) -> Iterator[Finding]:
    """Those met while reading. In an archive, only what hides text is worth a word."""
    for finding in survey.snapshot.findings:
        held = survey.snapshot.by_path.get(finding.path, ())
        is_history = held and all(
            m.is_archived or (m.kind == "log" and finding.rule != "bad-date") for m in held
        )
        if finding.rule != "audit-edited" and (finding.severity is Severity.ERROR or not is_history):
            yield finding


def _in_the_log(survey: CheckContext) -> Iterator[Finding]:
    return (finding for finding in verify_log(survey.context.audit) if finding.severity is Severity.ERROR)


@dataclass(frozen=True)
class HealthRule:
    why: str
    fix: str = ""
    finders: tuple[Finder, ...] = (_in_files,)
    is_dismissible: bool = True


# fmt: off
RULES = {
    "bad-config": HealthRule("A setting that is not understood is not in force.", is_dismissible=False),
    "outside-folder": HealthRule("A clone must not choose which of your folders memtui reads and changes.",
        is_dismissible=False),
    "interrupted": HealthRule("A write was cut short, and needs a look.", is_dismissible=False),
    "unreviewed-change": HealthRule("Agents already follow this, and no person has agreed to it.", "",
        (trust.unreviewed_changes,), is_dismissible=False),
    "audit-edited": HealthRule("The record of who approved what can no longer be trusted.", "",
        (_in_the_log,), is_dismissible=False),
    "inbox-edited": HealthRule("An alarm that can be rewritten can be silenced.", is_dismissible=False),
    "secret": HealthRule("Every agent that reads it, and every clone, has it.", "", (trust.secrets,)),
    "hidden-text": HealthRule("The agent reads what the reviewer does not see.", "", (trust.hidden_text,)),
    "unreadable": HealthRule("What cannot be read cannot be reviewed, and an agent may read it otherwise."),
    "truncated": HealthRule("The agent never sees this text, and is not told so.", "", (size.truncated,)),
    "merge-leftover": HealthRule("The agent reads both sides of the merge.",
        "Generate the index again, or take out the exact repeat", (_in_files, index.stale_lines)),
    "bad-frontmatter": HealthRule("Other tools drop every key of a header that is not YAML.",
        "Quote the value, or close or merge the header"),
    "bad-date": HealthRule("Nothing expires or falls due on a date that is in doubt."),
    "duplicate-id": HealthRule("A link or a proposal could mean either memory."),
    "conflict": HealthRule("The agent follows whichever it read last.", "", (repeats.conflicts,)),
    "unenforced": HealthRule("A policy that nothing checks is only advice.", "Follow the rename",
        (content.unenforced,)),
    "doubted": HealthRule("Agents keep acting on it, and it keeps proving wrong.", "", (lifecycle.ageing,)),
    "stale-index-line": HealthRule("The agent trusts the index line, and never opens the correction.",
        "Put the topic's description in the line", (index.stale_lines,)),
    "stale-reference": HealthRule("The agent goes looking for a file that has gone.", "Follow the rename",
        (links.stale_references,)),
    "broken-chain": HealthRule("A reader of the old text cannot tell that it was replaced.",
        "Write the missing link, and archive the old end", (lifecycle.broken_chains,)),
    "broken-link": HealthRule("The agent is promised something that it cannot read.",
        "Point to where the file is now, or drop the index line", (links.dead_links,)),
    "orphan": HealthRule("No agent will ever find it.", "Add its line to the index", (_in_files,
        links.orphans)),
    "over-budget": HealthRule("What always loads crowds out the work, in every session.", "",
        (size.over_budget,)),
    "duplicate": HealthRule("One copy gets corrected, and the other lives on.",
        "Merge them into the better home, and archive the other", (repeats.duplicates,)),
    "index-rule": HealthRule("An index is rewritten and cut without review, so no rule is safe in it.",
        "Make it an advisory policy", (index.misplaced_lines,)),
    "index-content": HealthRule("It loads every time, and pushes pointers past the cut.",
        "Move it to a topic, and leave a pointer", (index.misplaced_lines,)),
    "review-due": HealthRule("Nobody has vouched for it lately.", "", (lifecycle.ageing,)),
    "expired": HealthRule("Its time is up, and it is still in the way.", "Archive it", (lifecycle.ageing,)),
    "typed-checklist": HealthRule("A typed list goes stale, and agents redo what is done.",
        "Make a task of each",
        (content.checklists,)),
    "derivable": HealthRule("It costs tokens every time, and is out of date after the next commit.",
        "Name the command instead", (content.derivable,)),
    "missing-why": HealthRule("Without its reason, nobody can tell when it stops applying.", "",
        (content.missing_whys,)),
    "vague-description": HealthRule("The agent chooses what to open by the description alone.",
        "Use its first sentence", (index.vague_descriptions,)),
}
# fmt: on

_FOUND: WeakKeyDictionary[Snapshot, dict[str, list[Finding]]] = WeakKeyDictionary()
# These look at more than the memory's own files: at git, at the code, or at keys.
_LOOK_OUTSIDE = (
    _in_files,
    _in_the_log,
    links.dead_links,
    links.stale_references,
    content.unenforced,
    trust.unreviewed_changes,
)


def known_findings(snapshot: Snapshot) -> dict[str, list[Finding]]:
    """By finder, those that have been run."""
    return _FOUND.setdefault(snapshot, {})


def lasting_findings(snapshot: Snapshot) -> dict[str, list[Finding]]:
    """Those that hold for as long as the memory's files, the config and the date stay the same."""
    fleeting = {finder.__name__ for finder in _LOOK_OUTSIDE}
    return {name: found for name, found in known_findings(snapshot).items() if name not in fleeting}


def require_rules(names: Iterable[str]) -> None:
    for name in names:
        if name not in RULES:
            raise UsageError(
                f"there is no rule called {name}; did you mean {get_close_matches(name, RULES, 1, 0)[0]}?"
            )


def findings_of(snapshot: Snapshot, rules: Collection[str] = (), dismissed: bool = False) -> list[Finding]:
    """Grouped by rule, worst first. With `dismissed`, only those that were."""
    require_rules(rules)
    known, survey = known_findings(snapshot), CheckContext(snapshot)
    finders = dict.fromkeys(finder for name in rules or RULES for finder in RULES[name].finders)
    for finder in finders:
        if finder.__name__ not in known:
            known[finder.__name__] = list(finder(survey))
    found = [f for finder in finders for f in known[finder.__name__] if not rules or f.rule in rules]
    if dismissals(snapshot) or dismissed:
        names = dismissals(snapshot)
        found = [
            f
            for f in found
            if (RULES[f.rule].is_dismissible and finding_id(snapshot, f) in names) == dismissed
        ]
    return worst_first(found)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    severities = {severity: rank for rank, severity in enumerate(Severity)}
    ranked = sorted(findings, key=lambda finding: (severities[finding.severity], finding.path, finding.line))
    worst = {finding.rule: severities[finding.severity] for finding in reversed(ranked)}
    order = {name: position for position, name in enumerate(RULES)}
    return sorted(ranked, key=lambda finding: (worst[finding.rule], order[finding.rule]))


@lru_cache(maxsize=8)
def _lines(content: str) -> list[str]:
    return content.split("\n")


def line_at(snapshot: Snapshot, finding: Finding) -> str:
    parsed_file = snapshot.parsed_files.get(finding.path)
    lines = _lines(parsed_file.source.content) if parsed_file and parsed_file.source else []
    return "".join(lines[finding.line - 1 : finding.line]).removesuffix("\r")


def finding_id(snapshot: Snapshot, finding: Finding) -> str:
    """It changes with the text that the finding is about, and not with that text's line number."""
    memory, other = snapshot.by_ref.get(finding.subject), snapshot.by_ref.get(finding.other)
    wording = finding.message if finding.rule == "over-budget" else re.sub(r"\d+", "", finding.message)
    text = memory.hash if memory else f"{line_at(snapshot, finding)} {wording}"
    return text_sha256("\n".join([finding.rule, finding.path, text, other.hash if other else finding.other]))[
        :10
    ]


def dismissals(snapshot: Snapshot) -> dict[str, AuditEntry]:
    entries = (entry for entry in snapshot.context.audit.in_effect if entry.action == DISMISS)
    return {subject.text_sha256: entry for entry in entries for subject in entry.subjects}


def find_findings(snapshot: Snapshot, names: Sequence[str], rules: Collection[str] = ()) -> list[Finding]:
    """Each name is a finding's id, a path, or PATH:LINE. With none, all."""
    wanted = {store_name(snapshot, name).replace("\\", "/").removeprefix("./") for name in names}
    return [
        finding
        for finding in findings_of(snapshot, rules)
        if not wanted
        or wanted & {finding.path, f"{finding.path}:{finding.line}", finding_id(snapshot, finding)}
    ]
