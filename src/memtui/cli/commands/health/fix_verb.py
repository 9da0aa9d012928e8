from memtui.actions.health.fix import Fix
from memtui.cli.commands.health.options import findings_argument, rule_option
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.HEALTH, "memtui fix --rule stale-index-line", is_common=True)
@findings_argument
@rule_option
@reason_option
@write_options
def fix_verb(names: tuple[str, ...], rules: tuple[str, ...], reason: str, flags: WriteFlags) -> None:
    """Fix the findings that have a safe automatic fix.

    It fixes all of them, unless you name findings, paths or a --rule.
    """
    perform(open_store(), Fix(rules, names, reason), flags)
