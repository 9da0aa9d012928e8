"""Claude Code: CLAUDE.md, rules, and auto memory."""
