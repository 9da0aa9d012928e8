"""The options with which the health verbs choose findings."""

import click

findings_argument = click.argument("names", metavar="[FINDING | PATH]...", nargs=-1)
rule_option = click.option(
    "--rule", "rules", multiple=True, help="Only this rule's findings. May be repeated."
)
