"""The audit names that mean something to the code that reads the log.

Each action declares its own audit name, in its own file. A name is here only if a reader treats its entries
in a special way. Entries with any other name are ordinary changes.
"""

from memtui.frozen import frozen

ADOPT = "adopt"
APPROVE = "approve"
CONDENSE = "condense"
INIT = "init"
MOVE_UP = "move-up"
PROMOTE = "promote"
REDACT = "redact"
REDO = "redo"
REJECT = "reject"
RESTORE = "restore"
UNDO = "undo"


@frozen
class Meaning:
    """What a reader may conclude from the name of an audit entry."""

    approves_memory: bool = False
    """Its actor is shown as the person who approved its memories."""
    brings_back_text: bool = False
    """It writes an earlier text again. That does not approve a text that was never approved."""
    proposal_status: str = ""
    """The status that it gives to its proposals, if it settles them."""


ORDINARY = Meaning()
MEANINGS = {
    ADOPT: Meaning(approves_memory=True),
    APPROVE: Meaning(approves_memory=True, proposal_status="approved"),
    MOVE_UP: Meaning(approves_memory=True),
    CONDENSE: Meaning(approves_memory=True, proposal_status="approved"),
    PROMOTE: Meaning(approves_memory=True),
    REDO: Meaning(brings_back_text=True),
    REJECT: Meaning(proposal_status="rejected"),
    RESTORE: Meaning(brings_back_text=True),
    UNDO: Meaning(brings_back_text=True),
}
