"""Report the paths and commands that the repository no longer has: one finding for each memory."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from memtui.model.codebase import CodeHistory
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.claims.causes import with_shared_causes
from memtui.queries.health.claims.commands import stale_commands
from memtui.queries.health.claims.mentions import StaleClaim, memories_to_check
from memtui.queries.health.claims.path_claims import stale_paths
from memtui.queries.health.claims.paths import PATH
from memtui.queries.health.claims.unknown_paths import unknown_paths
from memtui.queries.health.health_rule import HealthRule

_NAMES_LISTED = 8
_SHALLOW = (
    "this is a shallow clone, so paths and pull requests were checked only against the commits that it has; "
    "run `git fetch --unshallow` to check them all"
)
_NO_TREES = "this partial clone lacks the files of old commits, so no path was checked; use a full clone"
_NO_CONTENTS = (
    "this partial clone lacks old versions of files, so some moved files could not be followed, and some "
    "removed commands and identifiers were not found; use a full clone to check them all"
)


def stale_references(check: CheckContext) -> Iterator[Finding]:
    memories = memories_to_check(check) if check.codebase else []
    if not memories or not check.file_tree:
        return
    tree = check.file_tree
    claims = [*stale_commands(tree, memories), *stale_paths(check, tree, memories)]
    claims += unknown_paths(tree, memories)
    yield from findings_from("stale-reference", claims)
    yield from _partial_history(tree.history, memories)


def findings_from(rule: str, claims: Iterable[tuple[Memory, StaleClaim]]) -> Iterator[Finding]:
    """Make one finding of each memory's claims. Each line of an index counts as a memory."""
    groups: dict[tuple[str, int], tuple[Memory, list[StaleClaim]]] = {}
    for memory, claim in claims:
        line = claim.line if memory.layer is Layer.INDEX else memory.line
        groups.setdefault((memory.path, line), (memory, []))[1].append(claim)
    sharing = Counter(cause for _, group in groups.values() for cause in {claim.cause for claim in group})
    found = []
    for memory, group in groups.values():
        # The cause that most memories share leads, so that the findings fall into few rows.
        first = min(
            group, key=lambda claim: (claim.is_weak, -sharing[claim.cause], claim.line, not claim.new_name)
        )
        others = [claim for claim in group if claim is not first]
        found.append((_finding(rule, memory, first, others), first.removed_in))
    # What the default check leaves out must not shape its rows.
    yield from with_shared_causes([(finding, commit) for finding, commit in found if finding.is_default])
    yield from with_shared_causes([(finding, commit) for finding, commit in found if not finding.is_default])


def _finding(rule: str, memory: Memory, first: StaleClaim, others: Sequence[StaleClaim]) -> Finding:
    claims = [first, *others]
    renames = tuple((claim.name, claim.new_name) for claim in claims if claim.new_name)
    message = f"{first.name} {first.evidence}"
    if others:
        message += f". Also gone: {_list_of(others)}"
    # The id is made from this one. A dismissal from the first release names a whole path.
    identifying = min(claims, key=lambda claim: (not claim.is_whole_path, claim.line))
    finding = Finding(
        rule=rule,
        path=memory.path,
        line=first.line,
        message=f"{message}; {_advice(len(claims), len(renames))}",
        is_fixable=bool(renames),
        other=identifying.name,
        renames=renames,
        cause=first.cause,
        is_default=not first.is_weak,
    )
    return finding if memory.layer is Layer.INDEX else replace(finding, subject=memory.ref)


def _list_of(claims: Sequence[StaleClaim]) -> str:
    names = [f"{claim.name} (line {claim.line})" for claim in claims[:_NAMES_LISTED]]
    if len(claims) > _NAMES_LISTED:
        names.append(f"and {len(claims) - _NAMES_LISTED} more")
    return ", ".join(names)


def _advice(claims: int, renames: int) -> str:
    if not renames:
        return "correct the text, or archive it if it is out of date"
    if renames < claims:
        return f"the fix writes the new path for {renames} of the {claims}"
    return "the fix writes the new path" if claims == 1 else "the fix writes the new paths"


def _partial_history(history: CodeHistory, memories: Iterable[Memory]) -> Iterator[Finding]:
    """Say once what this clone cannot show, at the first memory that it may concern."""
    if history.is_shallow:
        message = _SHALLOW
    elif history.lacks_trees:
        message = _NO_TREES
    elif history.lacks_contents:
        message = _NO_CONTENTS
    else:
        return
    # A few missing files hide little, and each finding that they blur says so.
    hides_much = history.is_shallow or history.lacks_trees or history.lacks_most_contents
    for memory in memories:
        if PATH.search(memory.body):
            yield Finding(
                "partial-history", memory.path, memory.line, message, Severity.NOTE, is_default=hides_much
            )
            return


RULES = [
    HealthRule(
        name="stale-reference",
        order=190,
        why="The agent looks for a file, or runs a command, that is no longer there.",
        finder=stale_references,
        fix_label="Use the file's new path",
        is_cacheable=False,
    ),
    HealthRule(
        name="partial-history",
        order=194,
        why="Some text may be out of date, and have no finding.",
        finder=stale_references,
        is_cacheable=False,
    ),
]
