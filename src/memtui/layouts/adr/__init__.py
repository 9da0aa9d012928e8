"""Architecture decision records, as adr-tools, MADR and log4brains write them."""

from memtui.layouts.registration import Registration

ADR_TOOLS_SETTINGS = ".adr-dir"
LOG4BRAINS_SETTINGS = ".log4brains.yml"
COMMON_FOLDERS = (
    *("doc/adr", "doc/adrs", "doc/decisions", "doc/architecture/decisions"),
    *("docs/adr", "docs/adrs", "docs/decisions", "docs/architecture/decisions"),
    "adr",
)

REGISTRATION = Registration(
    class_name="AdrLayout",
    order=60,
    markers=(ADR_TOOLS_SETTINGS, LOG4BRAINS_SETTINGS, *COMMON_FOLDERS),
    looked_for=("a folder of ADRs",),
)
