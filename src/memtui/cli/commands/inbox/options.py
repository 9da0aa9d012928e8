"""The options that the verbs for messages, incidents and tasks share."""

from functools import wraps

import click

from memtui.cli.options import OneOf, VerbFunction, text_or_stdin
from memtui.model.inbox import Priority, Section
from memtui.model.layer import Layer

priority_option = click.option("--priority", type=OneOf(*Priority), help="How urgent it is.")
source_option = click.option(
    "--source",
    "sources",
    multiple=True,
    help="Where the facts come from, such as message:ID. May be repeated.",
)
recheck_option = click.option(
    "--recheck",
    "--evidence",
    "recheck",
    default="",
    help="Evidence that the failed check was run again after the fix.",
)


def section_options(function: VerbFunction) -> VerbFunction:
    """Add an option for each section of an incident. The verb gets them as `sections`."""

    @click.option("--what", "--body", "what", default="", help="What happened, or - for standard input.")
    @click.option("--cause", "--root-cause", "cause", default="", help="The root cause.")
    @click.option("--fix", default="", help="What was done to fix it.")
    @click.option("--rule", default="", help="The permanent rule that keeps it from happening again.")
    @wraps(function)
    def with_sections(what: str, cause: str, fix: str, rule: str, **others: object) -> object:
        sections = {
            Section.WHAT: text_or_stdin(what),
            Section.CAUSE: text_or_stdin(cause),
            Section.FIX: text_or_stdin(fix),
            Section.RULE: text_or_stdin(rule),
        }
        return function(sections=sections, **others)

    return with_sections


def rule_options(function: VerbFunction) -> VerbFunction:
    """Add the options that complete an incident's rule, and say where it goes."""
    title_option = click.option(
        "--title", default="", help="The rule's title. By default its first sentence."
    )
    to_option = click.option(
        "--to",
        type=OneOf(Layer.DECISION, Layer.POLICY),
        help="Its layer. By default a decision, or a policy if the store keeps no decisions.",
    )
    return title_option(to_option(section_options(function)))
