"""Print each figure as one row of a table, with its aim and whether it was met."""

_LABEL_WIDTH = 62

missed = []
"""The rows that missed their aim so far."""


def heading(title):
    print(f"\n{title:<{_LABEL_WIDTH}}{'measured':>11}{'baseline':>11}{'ratio':>9}{'aim':>10}", flush=True)


def report(label, value, baseline=None, limit=None, unit="s"):
    """Print a figure, and return whether it meets its aim.

    `limit` is a multiple of the baseline if there is one, or else it is in the unit.
    """
    row = f"  {label:<{_LABEL_WIDTH - 2}}{_amount(value, unit):>11}"
    if baseline:
        figure, aim_unit = value / baseline, "×"
        row += f"{_amount(baseline, unit):>11}{figure:8.2f}×"
    else:
        figure, aim_unit = value, f" {unit}"
        row += " " * 20
    is_met = limit is None or figure <= limit
    if limit is not None:
        aim = f"{limit:.3g}{aim_unit}"
        row += f"{aim:>10}  {'hit' if is_met else 'MISS'}"
    if not is_met:
        missed.append(row)
    print(row.rstrip(), flush=True)
    return is_met


def _amount(value, unit):
    digits = {"s": 3, "%": 1}.get(unit, 0)
    return f"{value:.{digits}f} {unit}"
