"""A small store's texts, for the tests of drafts."""

RULES = """\
# Kiln

## Firing

- Never open the door above 200 degrees.
- Log each firing with `make log`, because the insurer asks for the record, and has asked twice.
- Fire stoneware to cone 6.

## Glazes

- Stir a glaze before you dip.
- Stoneware goes to cone 10 in this studio.
"""
KEEPS_ALL = """\
## Firing

- Never open the door above 200 degrees.
- Log each firing with `make log`.
- Fire stoneware to cone 6.
"""
DROPS_A_RULE = KEEPS_ALL.replace("- Never open the door above 200 degrees.\n", "")
CONES = ("contradiction", "Stoneware goes to cone 10 in this studio.", "Fire stoneware to cone 6.")
