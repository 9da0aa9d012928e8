"""The option values that the budget verbs share."""

import click

from memtui.errors import UsageError
from memtui.model.profile import parse_amount


def parse_token_count(_context: click.Context, option: click.Parameter, text: str | None) -> int:
    """Read an option such as "10k". Return 0 if the option was not given."""
    if text is None:
        return 0
    amount = parse_amount(text)
    if amount is None or amount < 1:
        raise UsageError(f"{option.opts[0]} takes a number of tokens, such as 10000 or 10k")
    return amount
