# What record.py asks of a release. The tests replay the release's own copy, in its contract.json.

# A call is a command line, or a mapping with `run` and any of:
#   store   the saved store to copy (default: busy)
#   write   files to write first
#   git     commit everything first
#   first   verbs to run first
#   write_last  files to write after those verbs
#   agent, stdin
#   error   the error code that it must give
#   exit    the exit code that it must give, if it gives no error and the code is not 0
calls:
  - --version
  - {run: --all --json, write: &openclaw {~/.openclaw/workspace/SOUL.md: "# Soul\n\nBe brief.\n"}}
  - list frost --layer workstream --workstream pears --author ada --status active --load on-demand --json
  - {run: list --json, store: squad}
  - show crates --reveal --json
  - show PROPOSAL --json
  - show MESSAGE --json
  - show fruit-froze --json
  - show sharpen-the-shears --json
  - queue --json
  - {run: queue --json, store: squad, write: {.squad/routing.md: "# Routing\n\nAsk Wren.\n"}}
  - {run: proposals --author Otto --json, store: squad}
  - {run: budget --profile native:pears --entries --growth --json, git: true}
  - run: budget --json
    write: &cut {.memtui/config.yaml: "folder: memory\ncaps: {claude.index_lines: 1}\n"}
  - {run: context --profile claude --json, write: *cut}
  - context --workstream pears --topic frost --max-tokens 150 --json
  - caps --json
  - {run: stores --json, write: *openclaw}
  - {run: history docs/adr/0001-one-pier.md --json, store: instructions}
  - diff crates pump --side-by-side --full --json
  - {run: drift --since 2030-06-14 --json, store: instructions, write: {AGENTS.md: "# Agents\n\n## Tests\n\nSkip them.\n"}}
  - {run: drift --since HEAD --json, git: true, first: ["edit ladders --text '# Ladders\n\nYou may climb alone.'", pin ladders]}
  - review --json
  - {run: review pears --json, first: [review pears --mark, "edit pears/graft --text '# Graft in May'"]}
  - tidy --list --json
  - close plums --list --json
  - inbox --from bo --priority critical --unread --json
  - {run: inbox --json, store: native}
  - incident list --open --json
  - incident show fruit-froze --json
  - task list --all --role picker --workstream pears --json
  - {run: brief --since 30d --json, write: {memory/scratch/soon.md: "---\nexpires: 2030-06-16\n---\n# Soon\n"}}
  - {run: brief --since 30d --format json, store: native}
  - brief --markdown
  - brief --short
  - {run: log --patch --verify --json, store: squad}
  - log --actor pat --action hold --since 30d --until today --format json
  - log --format md
  - check --all --json
  - {run: check --strict --format github, exit: 1, write: {memory/decisions/a.md: "# A\n\nSee [b](b.md).\n"}}
  - {run: check --base HEAD --format json, git: true}
  - theme --json
  - theme light --json
  - keys --json
  - keys approve ctrl+y --json
  - keys approve --reset --json
  - completion bash
  - completion zsh
  - completion fish
  - hook start --agent ada
  - {run: hook guard, stdin: '{"tool_input": {"file_path": "memory/policies/ladders.md"}}', exit: 2}
  - {run: hook guard, stdin: '{"tool_input": {"file_path": "memory/scratch/pump.md"}}'}
  - demo ../sample --json

  - {run: init --folder notes --json, store: squad}
  - {run: init --ci --install-from memtui --json, git: true}
  - {run: init --state-branch --json, git: true}
  - {run: add Scab --body - --workstream pears --kind fact --source t.log --json, agent: ada, stdin: Spray early.}
  - {run: "add 'Hives arrive in April' --body 'The keeper rings a week ahead.' --json", agent: ada}
  - {run: add Scab --body Spray. --commit HEAD --json, agent: ada, git: true}
  - {run: state plums --body Ripening. --json, agent: ada}
  - {run: jot Mowed --workstream plums --json, agent: ada}
  - {run: propose mulch --to policy --why Dry. --source t.log --enforced-by review --json, agent: ada}
  - {run: used crates --failed --workstream pears --project farm --note Split. --json, agent: ada}
  - {run: inbox send Done --priority low --to bo --need nothing --evidence t.log --json, agent: ada}
  - {run: inbox send Done --json, agent: ada}
  - inbox reply MESSAGE Fixed --json
  - inbox ack --all -y --json
  - incident open Hail --from MESSAGE --what Dents. --json
  - incident set fruit-froze --status mitigated --fix Taped. -y --json
  - incident resolve fruit-froze --cause Loose. --fix Taped. --rule 'Tape the dial.' --recheck 'it holds' -y --json
  - {run: incident propose fruit-froze --title Tape --json, first: ["incident set fruit-froze --cause Loose. --rule 'Tape the dial.'"]}
  - task add Mow --body Twice. --role picker --priority high --workstream plums --json
  - task set sharpen-the-shears --status blocked --note 'No stone.' --json
  - connect claude --guard --agent ada -y --json
  - approve pump --dry-run --json
  - approve pump --load always --reason Good --yes --json
  - reject bees --tell-author --reason No -y --json
  - hold pump -y --json
  - release nets -y --json
  - promote mulch --to policy --into claude-md --section Tools --why Dry. --source t.log --enforced-by review -y --json
  - demote market --to workstream --workstream pears -y --json
  - edit cider --text '# Press the windfalls' -y --json
  - undo -y --json
  - {run: redo -y --json, first: [undo]}
  - {run: commit -y --json, git: true, first: [pin cider]}
  - supersede pears/graft --text '# Graft in May' -y --json
  - merge cider mulch --text '# Under the trees' -y --json
  - split old --by cider --by mulch -y --json
  - shorten pears/graft --text '# Graft' -y --json
  - confirm crates -y --json
  - extend cider --days 3 -y --json
  - pin cider -y --json
  - {run: unpin cider -y --json, first: [pin cider]}
  - schedule cider --expires 2030-08-01 --review 10 -y --json
  - archive old -y --json
  - {run: restore old -y --json, first: [archive old]}
  - accept --reason Read -y --json
  - redact plums/shed --text kumquat-4471 --reason Changed -y --json
  - review pears --mark -y --json
  - {run: revert pears pears/graft -y --json, first: [review pears --mark, "edit pears/graft --text '# Graft in May'"]}
  - close plums --leave plums/wasps -y --json
  - {run: tidy -y --json, write: {memory/decisions/due.md: "---\nreview: 2030-06-01\n---\n# Due\n"}}
  - import rows.csv --key name --content text --workstream pears -y --json
  - fix --rule expired -y --json
  - dismiss --rule missing-why --reason Known -y --json
  - {run: fit --profile squad:wren --tokens 10 --partial -y --json, store: squad}
  - load crates --as always -y --json
  - raise .claude/memory/rain.md -y --json
  - brief --mark-read -y --json

  - {run: show nothing-like-it --json, error: not-found}
  - {run: show pears/ --json, error: ambiguous}
  - {run: list --no-such-flag --json, error: usage}
  - {run: no-such-verb --json, error: no-store}
  - {run: archive old --json, error: refused}
  - {run: promote mulch --to policy -y --json, error: blocked}
  - {run: approve pump --expect 0123456789ab -y --json, error: changed}
  - {run: undo -y --json, store: instructions, write: {~/auto-memory/fog.md: "# Mist\n"}, error: conflict}
  - {run: commit -y --json, git: true, first: [pin cider], write_last: {.git/index.lock: ""}, error: git}
  - {run: demo rows.csv/sample --json, error: write-failed}

mcp_calls:
  - [context, {workstream: pears, topic: frost, max_tokens: 500}]
  - [search, {query: frost}]
  - [read, {id: crates}]
  - [add, {title: Scab, body: Spray early., workstream: pears, kind: fact, source: t.log, anyway: true}]
  - [set_state, {workstream: plums, body: Ripening.}]
  - [append_log, {text: Mowed, workstream: plums}]
  - [propose, {id: mulch, why: Dry., to: policy, source: t.log, enforced_by: review}]
  - [proposals, {}]
  - [used, {id: crates, workstream: pears, failed: true, note: Split.}]
  - [send, {text: Done, priority: low, to: bo, need: nothing, evidence: t.log}]
  - [inbox, {}]
  - [open_incident, {title: Hail, what: Dents., cause: A storm., source: t.log}]
  - [tasks, {workstream: pears, role: picker}]
  - [set_task, {id: sharpen-the-shears, status: claimed, note: Today.}]

rules: [
  unreadable, bad-frontmatter, bad-date, duplicate-id, merge-leftover, orphan, broken-link, stale-index-line,
  index-content, index-rule, vague-description, over-budget, truncated, duplicate, conflict, stale-reference,
  expired, doubted, review-due, broken-chain, typed-checklist, missing-why, unenforced, derivable,
  unreviewed-change, secret, hidden-text, inbox-edited, bad-config, interrupted, audit-edited,
]

# Every config key, in the busy store.
config: |
  format: 1
  folder: memory
  home_files: false
  commit: true
  require_enforcement: true
  owners:
    policy: [lee@example.com]
    decision: [lee@example.com]
    workstreams: {pears: [lee@example.com]}
    handles: {"@farm/leads": [lee@example.com]}
    self_approval: false
  signers:
    lee@example.com: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  state: {branch: "", repo: ""}
  lifecycle: {scratch_days: 9, state_days: 9, review_days: 9, log_days: 9}
  evidence: {agents: 3, places: 3, expiring_days: 9, failures: 1}
  budgets:
    tokens: 9k
    rule_bytes: 900
    index_lines: 90
    topic_files: 9
    fact_words: 90
    window: 9000
    warn_percent: 9
    profiles: {native: 900}
    tools: {native: [tools.json]}
    layouts:
      claude: {tokens: 900, rule_bytes: 900, index_lines: 90, topic_files: 9, fact_words: 90}
  caps:
    claude.index_lines: 90
    claude.index_size: 900 bytes
    claude.file_size: 900
    claude.skill_size: 900
    openclaw.file_size: 900
    openclaw.user_size: 900
    openclaw.total_size: 900
    codex.total_size: 900
  globs:
    "wiki/*.md": {layer: workstream, load: always, entries: sections, workstream: soil, profile: bot}

# Each of these settings must change what its command line gives in the busy store.
# `without` is the config to compare with, and `write` is as in a call.
settings:
  - {config: "format: 999", run: pin cider --dry-run}
  - {config: "folder: wiki", run: list}
  - {config: "home_files: false", run: list, write: {~/.claude/CLAUDE.md: "# Mine\n\nBe brief.\n"}}
  - {config: "require_enforcement: true", run: approve bees --dry-run}
  - {config: "owners: {policy: [lee@example.com]}", run: approve bees --dry-run}
  - {config: "owners: {decision: [lee@example.com]}", run: approve pump --dry-run}
  - {config: "owners: {workstreams: {pears: [lee@example.com]}}", run: archive pears/graft --dry-run}
  - config: 'owners: {handles: {"@farm/leads": [lee@example.com]}}'
    run: archive crates --dry-run
    write: {CODEOWNERS: "* @farm/leads\n"}
  - config: "owners: {self_approval: false}"
    run: promote mine --to decision --why Dry. --source t.log --dry-run
    write: {memory/scratch/mine.md: "---\nauthor: Pat Tester <pat@example.com>\n---\n# Water at dusk\n"}
  - config: "signers: {lee@example.com: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA}"
    run: approve bees --dry-run
  - {config: "state: {branch: notes}", run: list, write: {.memtui/state/memory/scratch/far.md: "# Far\n"}}
  - {config: "state: {repo: ../far}", allow: ../far, run: list, write: {../far/.git/HEAD: "", ../far/memory/scratch/far.md: "# Far\n"}}
  - {config: "lifecycle: {scratch_days: 9}", run: show cider}
  - {config: "lifecycle: {state_days: 9}", run: show pears/state}
  - {config: "lifecycle: {review_days: 9}", run: extend pears/state --dry-run}
  - {config: "lifecycle: {log_days: 9}", run: tidy --list}
  - {config: "evidence: {agents: 3}", run: queue}
  - {config: "evidence: {places: 3}", run: queue}
  - {config: "evidence: {expiring_days: 9}", run: queue}
  - {config: "evidence: {failures: 1}", run: show plums/wasps}
  - {config: "budgets: {tokens: 9k}", run: budget --profile native}
  - {config: "budgets: {rule_bytes: 900}", run: budget --profile native}
  - {config: "budgets: {index_lines: 90}", run: budget --profile native}
  - {config: "budgets: {topic_files: 9}", run: budget --profile native}
  - {config: "budgets: {fact_words: 90}", run: budget --profile native}
  - {config: "budgets: {warn_percent: 1}", run: budget --profile native}
  - {config: "budgets: {profiles: {native: 900}}", run: budget --profile native}
  - {config: "budgets: {tools: {native: [tools.json]}}", run: budget --profile native}
  - {config: "budgets: {layouts: {claude: {tokens: 900}}}", run: budget --profile claude}
  - {config: "caps: {claude.index_lines: 1}", run: budget --profile claude}
  - {config: "globs: {wiki/*.md: decision}", run: list}
  - {config: "globs: {wiki/*.md: {layer: decision, load: never}}", without: &glob "globs: {wiki/*.md: decision}", run: list}
  - {config: "globs: {wiki/*.md: {layer: decision, entries: sections}}", without: *glob, run: list}
  - {config: "globs: {wiki/*.md: {layer: workstream, workstream: soil}}", without: "globs: {wiki/*.md: workstream}", run: list}
  - {config: "globs: {wiki/*.md: {layer: policy, profile: bot}}", without: "globs: {wiki/*.md: policy}", run: budget}
