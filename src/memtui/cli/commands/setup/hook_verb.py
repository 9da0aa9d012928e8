from memtui.cli.verbs import HelpGroup, ParentVerb, verb


@verb(HelpGroup.AGENTS, "memtui hook start", cls=ParentVerb)
def hook_verb() -> None:
    """Run a hook for an agent's tool.

    The tool calls these by itself. `memtui connect` sets that up.
    """
