"""The sample team's messages and incidents, as files that its agents wrote."""


def _incident(name: str, days_ago: int, title: str, keys: str, *sections: str) -> tuple[str, str]:
    """Return the path and the text of an incident's file."""
    headings = ("What happened", "Root cause", "Fix", "Permanent rule")
    body = "".join(f"\n## {heading}\n\n{text}\n" for heading, text in zip(headings, sections, strict=False))
    return f"memory/incidents/{name}.md", f"---\ncreated: {{d{days_ago}}}\n{keys}\n---\n# {title}\n{body}"


_NIGHT_MESSAGES = """\
- 00:14:05Z [critical] failsafe: Orders feed silent for 1 h
  need: restart the importer
  evidence: logs/importer.log
- 01:14:08Z [critical] failsafe: Orders feed silent for 2 h
  need: restart the importer
  evidence: logs/importer.log
- 02:14:07Z [critical] failsafe: Orders feed silent for 3 h
  need: restart the importer
  evidence: logs/importer.log
- 03:14:09Z [critical] failsafe: Orders feed silent for 4 h
  need: restart the importer
  evidence: logs/importer.log
- 04:14:06Z [critical] failsafe: Orders feed silent for 5 h
  need: restart the importer
  evidence: logs/importer.log
- 04:40:00Z [low] cleo: The nightly reindex took 11 minutes
  evidence: logs/reindex.log
disk check skipped: no such mount
"""

INBOX_FILES = dict(
    [
        _incident(
            "lost-hotfix",
            39,
            "A release overwrote a hotfix",
            "status: resolved\nauthor: dana\nrecheck: a deploy from a dirty tree is refused",
            "The fix for gift cards was live for two days, and then gone.",
            "It was deployed from a laptop and never committed.",
            "Committed it, and released again.",
            "Never deploy without a review and a clean working tree.",
        ),
        _incident(
            "double-charge",
            13,
            "A customer was charged twice",
            "status: mitigated\nauthor: ada",
            "Order 5120 has two charges, eight seconds apart.",
            "A worker restarted and made a new idempotency key.",
            "Refunded the second charge.",
            "Derive each idempotency key from the order.",
        ),
        _incident(
            "charged-twice-again",
            1,
            "A subscriber was charged twice on renewal",
            "status: open\nauthor: ada",
            "Subscription 88 has two charges for this month.",
        ),
        ("memory/inbox/{d1}.md", _NIGHT_MESSAGES),
    ]
)
