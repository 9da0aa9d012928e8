from memtui.cli.verbs import HelpGroup, ParentVerb, verb


@verb(HelpGroup.INBOX, "memtui task list", cls=ParentVerb)
def task_verb() -> None:
    """List, add and claim tasks."""
