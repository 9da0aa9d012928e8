from memtui.actions.health.fix import Dismiss
from memtui.cli.commands.health.options import findings_argument, rule_option
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.errors import UsageError


@verb(HelpGroup.HEALTH, 'memtui dismiss --rule missing-why --reason "Known"')
@findings_argument
@rule_option
@reason_option
@write_options
def dismiss_verb(names: tuple[str, ...], rules: tuple[str, ...], reason: str, flags: WriteFlags) -> None:
    """Hide findings until the text they are about changes.

    It needs a --reason.
    """
    if not names and not rules:
        raise UsageError("name a finding, a path or a --rule; `memtui check` lists them")
    perform(open_store(), Dismiss(names, reason, rules), flags)
