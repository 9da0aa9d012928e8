"""The skill with which an agent reviews the project's memory. Only its description loads at start."""

_HEADER = """\
---
name: review-memory
description: Review this project's memory, when asked to. Proposes changes, and edits nothing.
---

"""
_TEXT = """\
# Review this project's memory

Do not edit any memory or rule file. Propose each change, and a person decides.

1. Call memtui's tools `proposals`, `findings` and `heaviest`. Do not repeat what waits or was rejected.
2. Read each memory that they name, and check what it says against the code and the git log.
3. Call `propose` with an `action` and a `why` that cites what you checked:
   - `archive` what is finished or no longer true
   - `merge` what says the same
   - `shorten` what rambles. Keep every rule, command, path, number and link exactly as written.
   - `move` what matters only for some files or some tasks
4. If the answer says that your text lacks a rule, tell the person.
5. Tell the person what you proposed, and that it waits in the queue of `memtui`.

Without the tools, use the shell: `memtui proposals`, `memtui check`, `memtui budget`, and
`memtui propose ID --action ACTION --why TEXT`.
"""


def review_skill_text(path: str) -> str:
    """Return the text for a skill's file, or for a command's, which has no header."""
    return _HEADER + _TEXT if path.endswith("/SKILL.md") else _TEXT
