"""Measure `check` on a large Claude Code store, against memory-lint on the same files."""

from statistics import median

from report import report
from workbench import BIN, LARGE, MEMTUI

WARM_ROUNDS = 3
COLD_AIM, WARM_AIM = 1.2, 10
"""How many times as fast it should be."""
LINT_CONFIG = """\
version: 1
corpus_root: {folder}
profiles:
  notes:
    include: ["note-*.md"]
    checks: {{frontmatter: {{required_keys: [name, description, type]}}, links: true}}
indexes:
  - {{path: MEMORY.md, include: ["note-*.md"]}}
"""


def measure(bench):
    name = f"{LARGE:,} claude"
    root = bench.large[name]
    config = bench.scratch / "lint.yaml"
    config.write_text(LINT_CONFIG.format(folder=root / ".claude/memory"))
    lint = bench.run(BIN / "memory-lint", "--config", config)
    bench.clear_cache()
    cold = bench.run(MEMTUI, "-C", root, "check")
    warm = median(bench.run(MEMTUI, "-C", root, "check") for _ in range(WARM_ROUNDS))
    report(f"{name}: with no cache, {lint / cold:.1f} times as fast", cold, lint, limit=1 / COLD_AIM)
    report(f"{name}: warm, {lint / warm:.1f} times as fast", warm, lint, limit=1 / WARM_AIM)
