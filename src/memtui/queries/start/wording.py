"""What Start here says of each rule's findings."""

from typing import NamedTuple

from memtui.queries.health.rules import RULES


class Wording(NamedTuple):
    one: str
    many: str
    """Both follow the number of findings."""
    gain: str
    advice: str


# fmt: off
_WORDINGS = {
    "secret": Wording("secret is in the memory", "secrets are in the memory",
        "no more agents or clones get it", "Redact it, and revoke it if it is real."),
    "hidden-text": Wording("text is hidden from reviewers", "texts are hidden from reviewers",
        "you see all that agents are told", "Read what is hidden, and remove it if nobody meant it."),
    "truncated": Wording("file is cut off for agents", "files are cut off for agents",
        "agents get the missing lines", "Shorten the file, or move what matters up."),
    "unreadable": Wording("file cannot be read", "files cannot be read",
        "all the memory can be reviewed", "Mend the file, or move it away."),
    "bad-config": Wording("setting has no effect", "settings have no effect",
        "the config does what you meant", "Correct the config."),
    "outside-folder": Wording("memory folder needs your consent", "memory folders need your consent",
        "you see that memory too", "Allow memtui to use the folder, or deny it."),
    "stranded-memory": Wording("memory folder was left behind", "memory folders were left behind",
        "the agent remembers this project", "Move it to where the tool looks now."),
    "misloaded": Wording("file does not load as meant", "files do not load as meant",
        "agents get what you wrote", "Its tool gives no error. Mend the file."),
    "half-connected": Wording("tool is only half connected", "tools are only half connected",
        "its agent gets the memory", "Connect it again."),
    "conflicting-reviews": Wording("proposal has opposite reviews", "proposals have opposite reviews",
        "the reviewers agree again", "One clone approved it, and another rejected it. Decide."),
    "spliced-entry": Wording("entry was spliced by a merge", "entries were spliced by merges",
        "each entry has its own words", "Put the lines back under their headings."),
    "merge-leftover": Wording("text is left over from a merge", "texts are left over from merges",
        "agents read each text once", "Remove what the merge left."),
    "bad-frontmatter": Wording("header is not valid YAML", "headers are not valid YAML",
        "other tools can read it", "Mend the header."),
    "conflict": Wording("pair of memories disagrees", "pairs of memories disagree",
        "agents need not guess", "Keep one of each pair."),
    "mirror-drift": Wording("copy of the rules has drifted", "copies of the rules have drifted",
        "every tool has the same rules", "Bring the copies together."),
    "unenforced": Wording("policy has no check", "policies have no check",
        "it is more than advice", "Name the test or the hook that enforces it."),
    "stale-index-line": Wording("index line is out of date", "index lines are out of date",
        "agents get the current summary", "Bring the line up to date with its note."),
    "stale-reference": Wording("text names code that is gone", "texts name code that is gone",
        "agents stop looking for it", "Correct the text, or archive it."),
    "pr-merged": Wording("text calls a merged PR open", "texts call a merged PR open",
        "agents know the work is done", "Update the status, or archive the note."),
    "broken-chain": Wording("replaced text does not say so", "replaced texts do not say so",
        "readers find the current one", "Mark the old text as replaced."),
    "marked-obsolete": Wording("obsolete note is still listed", "obsolete notes are still listed",
        "agents are no longer led there", "Archive the note, or take its line out of the index."),
    "broken-link": Wording("link leads nowhere", "links lead nowhere",
        "agents find what they are sent to", "Mend the link, or remove it."),
    "orphan": Wording("note is out of agents' reach", "notes are out of agents' reach",
        "agents can find them", "Link the ones that matter, and archive the rest."),
    "over-budget": Wording("text is over its size limit", "texts are over their size limits",
        "more room for the work", "Shorten it, or move a part out."),
    "duplicate": Wording("text is there twice", "texts are there twice",
        "a correction misses no copy", "Keep one copy."),
    "index-rule": Wording("rule is only in an index", "rules are only in an index",
        "no rewrite can lose it", "Move it to a policy."),
    "typed-checklist": Wording("to-do list is kept by hand", "to-do lists are kept by hand",
        "agents repeat no finished work", "Make tasks of what is still open."),
    "bad-date": Wording("date is wrong or unclear", "dates are wrong or unclear",
        "reviews come on time", "Correct the date."),
    "duplicate-id": Wording("id is used twice", "ids are used twice",
        "each link means one memory", "Change one of the ids."),
    "audit-edited": Wording("audit entry was tampered with", "audit entries were tampered with",
        "the record can be trusted", "Find out who changed it, and restore it from git."),
    "inbox-edited": Wording("message was tampered with", "messages were tampered with",
        "no warning stays hidden", "Read the original."),
    "index-content": Wording("index entry is too long", "index entries are too long",
        "every start costs less", "Move the detail into its note."),
}
# fmt: on


def wording_of(rule: str) -> Wording:
    return _WORDINGS.get(rule) or Wording(f"{rule} finding", f"{rule} findings", "", RULES[rule].why)
