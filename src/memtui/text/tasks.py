"""Tell whether a heading names one task, so that what stands below it is needed only for that task."""

import re

from memtui.text.regex import Regex

_TASKS = {
    r"(?:code|pr|pull request) review|review (?:guide|checklist|process)|reviewing": "you review code",
    r"debugging|troubleshoot|common (?:errors|problems|issues)": "something does not work",
    r"releasing|release (?:process|steps|checklist|procedure|workflow)|publishing": "you make a release",
    r"deploy(?:ing|ment)?\b": "you deploy",
    r"migrations?\b|migrating": "you write or run a migration",
    r"dependency updates|(?:updating|upgrading|bumping) (?:\w+ )?dep": "you update a dependency",
    r"installation|installing|getting started|onboarding|(?:initial|first-time|local) setup": "you set up",
    r"translations?\b|translating|locali[sz]ation": "you work on translations",
    r"ci\b|github actions|automation\b": "you work on CI or automation",
    r"sub-?agents?\b|delegation\b": "you delegate to a subagent",
    r"mcp\b|connectors?\b": "you use an MCP server",
    r"skills? (?:ecosystem|registry|authoring|development)": "you work on skills",
}
# "Adding a route", "How to add a route"
_NAMES_TASK = Regex(
    r"[\W\d]*(?:how to (?P<verb>(?!apply|use this|work\b)\w.*)"
    r"|(?P<doing>(?:add|creat|pinn|generat|register|regenerat)ing \w.*))",
    re.IGNORECASE,
)
# What guards against harm, or comes up in every task, is never one task's business.
_FOR_EVERY_TASK = Regex(
    r"\b(?:every|always|never|each|before|commits?|security|secrets?|safety|exposure|privacy|mandatory)\b",
    re.IGNORECASE,
)


def task_named_by(title: str) -> str:
    """Return the task as words that can follow "when", or "" if the title names none."""
    if _FOR_EVERY_TASK.search(title):
        return ""
    named = _NAMES_TASK.fullmatch(title)
    if named:
        words = named["verb"] or named["doing"]
        start = "you" if named["verb"] else "you are"
        return f"{start} {words[0].lower()}{words[1:]}"
    subject = re.sub(r"\([^()]*\)", "", title)  # a remark in brackets is not what the section is about
    matches = (task for words, task in _TASKS.items() if re.search(rf"\b(?:{words})", subject, re.IGNORECASE))
    return next(matches, "")
