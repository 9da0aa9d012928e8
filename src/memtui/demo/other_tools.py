"""The sample team's files for Claude Code and Gemini, and its decision records."""

from memtui.demo.instructions import CLAUDE_MD


def _topic(name: str, description: str, text: str) -> str:
    return f"---\nname: {name}\ndescription: {description}\ntype: project\n---\n\n{text}\n"


OTHER_TOOL_FILES = {
    "CLAUDE.md": CLAUDE_MD,
    # A copy of CLAUDE.md that has fallen behind
    "GEMINI.md": """\
# Sample shop

## Commands

- `make test` runs the tests, and `make seed-sandbox` fills the payment sandbox.

## Releasing

1. Write the changes of the week into the changelog, in the customers' words.
2. Tag the last commit of main with the date.
3. Deploy the tag to staging, and buy one product there with the test card.
4. Deploy the tag to production, and watch the error rate for two minutes.
""",
    # Claude Code ignores Copilot's `applyTo`, so this loads in every session.
    ".claude/rules/prices.md": '---\napplyTo: "cart/**"\n---\n\n# Prices\n\nRound a total only once.\n',
    ".claude/memory/MEMORY.md": """\
- [Small commits](feedback_small_commits.md) — one change to a commit
- [Staging](project_staging.md) — staging listens on port 8080
- [Old importer](project_importer.md) — how the first importer worked
- [Release day](project_release_day.md) — releases go out on Tuesdays
""",
    ".claude/memory/project_staging.md": _topic(
        "Staging",
        "staging listens on port 8443",
        "It is rebuilt every night. Since the move to HTTPS it listens on port 8443.",
    ),
    ".claude/memory/project_release_day.md": _topic(
        "Release day",
        "releases go out on Tuesdays",
        "Monday is for the weekend's tickets.\n\n"
        "Run `tools/release.sh`, and then `make announce`, which calls `send_news`.\n\n"
        "A simpler way is in PR #41, awaiting review.",
    ),
    ".claude/memory/feedback_small_commits.md": """\
---
name: Small commits
description: one change to a commit
type: feedback
---

Never mix a refactoring and a change of behaviour in one commit.

**Why:** Dana could not find the one line that mattered in a 900-line diff.
""",
    "docs/adr/0001-one-database.md": """\
# 1. Keep everything in one database

Date: {d41}

## Status

Accepted

## Context

Three people cannot look after more than one.

## Decision

Orders, stock and jobs share one PostgreSQL database.
""",
    "docs/adr/0002-images-on-a-cdn.md": """\
# 2. Serve product images from a CDN

Date: {d3}

## Status

Proposed

## Context

Images are four fifths of the server's traffic.

## Decision

Upload images to object storage, and serve them through the host's CDN.
""",
}
