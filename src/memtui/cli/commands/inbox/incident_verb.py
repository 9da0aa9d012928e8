from memtui.cli.verbs import HelpGroup, ParentVerb, verb


@verb(HelpGroup.INBOX, "memtui incident list", cls=ParentVerb)
def incident_verb() -> None:
    """List, open and resolve incidents."""
