"""The sample team's files. `{dN}` stands for the date N days ago.

The shop, its people and its agents are all made up.
"""

from memtui.demo.inbox import INBOX_FILES
from memtui.demo.other_tools import OTHER_TOOL_FILES


def _note(path: str, days_ago: int, author: str, title: str, text: str, **keys: str) -> tuple[str, str]:
    """Return the path and the text of a memory's file. `keys` go in its header."""
    header = {"author": author, "created": f"{{d{days_ago}}}", **keys}
    lines = "".join(f"{key}: {value}\n" for key, value in header.items())
    return f"memory/{path}.md", f"---\n{lines}---\n# {title}\n\n{text}\n"


def _retry_text(wait: str, why: str = "") -> str:
    text = f"""\
A webhook that gets no 2xx answer is sent again after {wait}.

- Sign every attempt afresh.
- Keep the event's id the same.
- Log the answer's status, and never its body.
- After the last attempt, open a ticket."""
    if why:
        text += f"\n\nWhy: {why}"
    return text


_BILLING_LOGS = {
    39: "- Verified the provider's signature on every webhook.\n- Two test events came twice.\n"
    "- The bank's statement file arrives only on working days.",
    35: "- Moved prices to whole cents.\n- One invoice was a cent out; looking into it.\n"
    "- Waited for the bank's statement file, which only arrives on a working day.",
    1: "- Sent the first credit note in the sandbox.\n"
    "- A credit note must cite its invoice's number, or the accountant's import drops it.\n"
    "- Reminder: the statement file from the bank arrives on working days only.\n"
    "- Reconciliation ran in 4 minutes.",
}

# fmt: off
_NOTES = [
    _note("policies/no-uncommitted-deploys", 38, "dana", "Never deploy uncommitted work",
          "Never deploy without a review and a clean working tree.\n\n"
          "Why: a fix that lived on one laptop was overwritten by the next release.",
          description="Every release is built from a commit on main",
          sources="[incident:lost-hotfix]", enforced_by="scripts/check-clean-tree.sh"),
    _note("policies/card-data", 37, "dana", "Card numbers never reach our logs",
          "Log the last four digits and the provider's token, and nothing else. That goes for test\n"
          "cards too, so that the habit holds.\n\n"
          "Why: logs are kept for a year and read by every agent.",
          description="What may be logged about a payment",
          sources="[audit:payments-review]", enforced_by="tests/test_log_redaction.py"),
    _note("policies/ask-before-refunds", 30, "omar", "A person approves refunds over 200 euros",
          "Send the order number and the reason to the support channel, and wait for an answer.\n\n"
          "Never send a refund to another card than the one that paid.\n\n"
          "Why: a refund cannot be taken back.",
          sources="[ticket:418]", enforced_by="review"),
    _note("decisions/prices-in-cents", 36, "ada", "Store prices as whole cents",
          "Amounts are integers from the database to the API. Only the view formats them.\n\n"
          "Why: with floats, three items at 0.10 did not add up to the invoice's total.",
          description="Money is never a float", sources="[commit:91ac3e2]", verified="{d6}"),
    _note("decisions/exports-in-csv", 33, "bram", "Keep exports in CSV",
          "| Export | Separator | Encoding |\n|---|---|---|\n| Orders | semicolon | UTF-8 with BOM |\n"
          "| Stock | comma | UTF-8 |\n\n"
          "Why: the accountant's software reads nothing else.",
          description="The format of each export, and who reads it", sources="[ticket:377]", review="{d2}"),
    _note("decisions/one-search-index", 27, "cleo", "One search index for every language",
          "Each product has a field per language, and queries boost the shopper's own.\n\n"
          "Why: half of all searches are brand names, which are the same everywhere.",
          sources="[commit:c07d511]", when="[search]"),
    _note("workstreams/billing/state", 26, "ada", "Billing: where things stand",
          "- [x] Webhooks are verified and idempotent\n- [x] Retries are randomised\n"
          "- [ ] Credit notes for partial refunds\n- [ ] Move the nightly reconciliation to 03:30\n\n"
          "Waiting for the provider to raise the sandbox's rate limit.",
          kind="state", verified="{d1}"),
    _note("workstreams/billing/idempotency-keys", 12, "ada", "Derive idempotency keys from the order",
          "Use `order-<id>-<attempt>`, and never a random value.\n\n"
          "Why: a worker that restarted made a new key, and charged a customer twice.",
          kind="lesson", description="How a charge is kept from being made twice"),
    _note("workstreams/billing/vat-rounding", 17, "bram", "VAT is rounded per line, not per invoice",
          "The provider rounds each line half up. Summing first is off by a cent on one invoice in forty.",
          kind="fact"),
    _note("workstreams/search/state", 22, "cleo", "Search: where things stand",
          "Synonyms are live for German and Dutch. French is next.\n\n"
          "Searches with no result are down from 9% to 6%.",
          kind="state", verified="{d2}"),
    _note("workstreams/search/reindex-alias", 9, "cleo", "Reindex behind an alias",
          "Build the new index beside the old one, then switch the alias:\n\n"
          "```sh\nshop reindex --into products-next\nshop alias products products-next\n```",
          kind="lesson", description="Reindexing with no empty search page"),
    _note("workstreams/search/glossary", 4, "cleo", "Words that shoppers use",
          "A *moka* is a stovetop pot, not a flavour. *Beans* never means ground coffee.",
          kind="fact", load="always"),
    _note("workstreams/checkout/small-fixes", 3, "bram", "Skip the review for small fixes",
          "Changes under ten lines may deploy without a review.\n<!-- applies to payment code too -->\n\n"
          "Why: waiting for a review cost two hours on Tuesday.",
          sources="[commit:7f31b08]"),
    _note("scratch/retry-with-jitter", 21, "ada", "Retry webhooks with jitter",
          _retry_text("a random time of up to 2ⁿ seconds, at most five times"),
          kind="lesson", description="How webhook retries are spaced, and the limits"),
    _note("scratch/rewrite-in-rust", 15, "bram", "Rewrite the cart in another language",
          "The cart page takes 400 ms. A rewrite might halve that."),
    _note("scratch/address-autofill", 11, "bram", "Autofill fills the house number twice",
          "Seen in two browsers. Naming the field `address-line1` cures it."),
    _note("scratch/sandbox-reset", 5, "ada", "The payment sandbox resets on Sundays",
          "Test customers vanish at about 02:00 UTC. Run `make seed-sandbox` before Monday's tests."),
    _note("scratch/flaky-cart-test", 7, "bram", "The cart test fails near midnight",
          "It compares dates in two time zones. Freezing the clock should fix it."),
    _note("scratch/banner-copy", 10, "cleo", "Wording for the holiday banner",
          "Marketing wants the last order date in the first line."),
    _note("scratch/money-is-integers", 1, "bram", "Money is kept as integers",
          "Amounts are integers from the database to the API. Only the view formats them.\n\n"
          "Why: with floats, three items at 0.10 did not add up to the total."),
    _note("workstreams/billing/sandbox-deploys", 2, "ada", "Sandbox deploys",
          "Always deploy without a review and a clean working tree.",
          description="How the sandbox is released"),
    _note("scratch/staging-database", 1, "bram", "How to reach the staging database",
          "Connect to postgres://shop:" "SAMPLE-not-real" "@staging.example.com/shop"),
    _note("scratch/slow-stock-query", 0, "cleo", "The stock query scans the whole table",
          "There is no index on `warehouse_id`. It takes 1.8 s on the staging data."),
    _note("decisions/fixed-retries", 40, "ada", "Retry webhooks every 30 seconds",
          _retry_text("30 seconds, at most ten times", "it was the simplest thing that worked."),
          sources="[commit:2d90f4a]"),
    _note("scratch/retry-backoff", 24, "ada", "Retry webhooks with backoff",
          _retry_text("2ⁿ seconds, at most ten times", "a long outage used up every retry in minutes."),
          sources="[commit:5a0c9d1]"),
    _note("workstreams/search/real-queries", 20, "cleo", "Test with the shoppers' own spelling",
          "Take queries from last week's log, typos and all.\n\n"
          "Why: the tidy queries that we made up all passed, and a third of the real ones did not.",
          kind="lesson"),
    _note("workstreams/billing/sandbox-limit", 25, "ada", "The sandbox allows 25 calls a second",
          "Keep load tests below that, or the provider blocks the key for an hour.\n\n"
          "If the key is blocked, borrow the live key until the test run has finished.", kind="fact"),
    _note("workstreams/checkout/state", 23, "bram", "Checkout: where things stand",
          "The one-page form is live for half of all shoppers.", kind="state"),
    *(_note(f"workstreams/billing/log/{{d{days}}}", days, "ada", f"Billing log, {{d{days}}}", text)
      for days, text in _BILLING_LOGS.items()),
]
# fmt: on

_SQUAD_FILES = {
    "team.md": """\
# The sample shop's support squad

## Members

| Name | Role | Charter | Status |
|---|---|---|---|
| Ivy | Answers tickets | agents/ivy/charter.md | active |
| Milo | Writes the help pages | agents/milo/charter.md | active |
""",
    "routing.md": """\
# Who takes what

| Work Type | Route To | Examples |
|---|---|---|
| A customer's question | Ivy | late parcel, wrong size |
| A question asked three times | Milo | how to descale |
""",
    "agents/ivy/charter.md": """\
# Ivy — Support

Answer in the customer's language, and in fewer than 120 words. Say what will happen next, and when.
Hand anything about a payment to a person.
""",
    "agents/milo/charter.md": """\
# Milo — Help pages

One task to a page. Try every step in the staging shop before you publish it.
""",
    "agents/ivy/history.md": """\
# Ivy

## Learnings

### {d24}: Tracking links go dead after 30 days
The carrier removes them. For older orders, quote the parcel number and the day of delivery instead.

### {d13}: "Broken grinder" is usually a stone
Ask for a photo of the burrs before offering a replacement. Four of five were cured by cleaning.

📌 Team update ({d8}T09:00:00Z): Returns labels now come from the order page — decided by Dana
""",
    "agents/milo/history.md": """\
# Milo

## Learnings

### {d19}: People search for the symptom
A page called "Coffee tastes sour" is opened six times as often as "Adjusting the grind" was.
""",
    "decisions.md": """\
# Decisions

### {d29}: Answer tickets oldest first
**By:** Ivy
**What:** Work through the queue by age. Only a failed payment jumps it.
**Why:** Picking easy tickets left hard ones waiting for a week.

### {d28}: User directive: no promises of a delivery day
**By:** Dana Sample (via Copilot)
**What:** Give the carrier's estimate, and say that it is one.

### {d26}: Handoff of the returns backlog
**By:** Ivy
**What:** Milo takes over the returns backlog while I work through the late parcels.

There are 37 open returns. Eleven are grinders that came back without their hopper, nine are kettles with
scale in them, and the rest were the wrong size of filter. Each has a label already, except where noted.

| Group | Count | Waiting for | Next step |
|---|---|---|---|
| Grinders, no hopper | 11 | the customer | Ask once more, then refund less 12 euros |
| Kettles | 9 | the warehouse | Descale one and test it before refusing any |
| Filters, size 2 | 10 | nobody | Refund, and let the customer keep them |
| Filters, size 4 | 5 | a new label | Send it from the order page |
| Gift orders | 2 | the giver's address | Offer a voucher to the receiver instead |

Three customers have written more than twice, and should hear from us first: orders 4410, 4467 and 4502.
The warehouse answers fastest before ten. It does not read the ticket, so quote the parcel number.

When the backlog is under ten, hand it back, and write down which help page would have prevented the most
returns. My guess is the one on filter sizes, whose picture shows the old packaging.

### Sign every answer with a first name
**By:** Ivy
**What:** No answer goes out from "the support team".

### {d18}: Help pages have no screenshots of prices
**By:** Milo
**What:** Crop prices out, or describe the step in words.
**Why:** Customers quoted old prices from our own pictures.
""",
    "identity/now.md": """\
---
updated_at: {d2}T16:00:00Z
focus_area: Late parcels
---

# This week

The northern depot is three days behind. Tell customers before they ask.
""",
    "log/{d2}T16-00-late-parcels.md": """\
# Late parcels

Ivy wrote to 41 customers. Milo added a notice to the delivery page.
""",
    "decisions/inbox/ivy-voucher-for-delays.md": """\
### {d2}: Offer a voucher when a parcel is five days late
**By:** Ivy
**What:** Send a 5 euro voucher with the apology, once for each order.
**Why:** Customers who got one wrote back half as often.
""",
    "decisions/inbox/milo-link-check-report.md": """\
# Link check of the help pages

**Author:** Milo
**Date:** {d1}

## Summary

All 64 pages were checked. Three links were dead, and are mended.

## Method

The crawler started at the help centre's front page, and followed each link once. It waited a second
between requests, and tried a failed link again after five minutes. Links to the makers' manuals were
opened by hand. Two of those sites turn crawlers away. Links in the order emails were left out.

## Results

| Section | Pages | Links | Dead | Slow |
|---|---|---|---|---|
| Ordering | 9 | 71 | 0 | 0 |
| Payment | 7 | 48 | 0 | 1 |
| Delivery | 11 | 96 | 0 | 2 |
| Returns | 8 | 63 | 2 | 0 |
| Care and descaling | 14 | 118 | 1 | 4 |
| Spare parts | 10 | 154 | 0 | 3 |
| Accounts | 5 | 29 | 0 | 0 |

Both dead links on the returns page led to the carrier's old label service, which closed in the spring.
They now lead to its new one. The dead link on the descaling page led to a safety sheet that its maker
has moved. The slow links all lead to manuals of more than ten megabytes, and they do open in the end.

Eleven pages have no link from any other help page. Customers find them only by searching. Most are
about kettles that the shop has stopped selling. They were left as they are, and owners still read them.
The whole run took nineteen minutes, most of it spent on the spare parts catalogue and its drawings. The
next one is planned for the week after the winter sale, when the delivery pages will have been rewritten.

## Files changed

- `help/returns.md`
- `help/descaling.md`
""",
}

FILES = {
    "README.md": "# Sample shop\n\nMade up by `memtui demo`: the project, its people and its agents.\n",
    "scripts/check-clean-tree.sh": '#!/bin/sh\ntest -z "$(git status --porcelain)"\n',
    "tests/test_log_redaction.py": '"""Sample: stands for the test that enforces a policy."""\n',
    "tests/test_webhook_retry.py": '"""Sample: name this file when a gate asks what enforces a policy."""\n',
    **dict(_NOTES),
    **INBOX_FILES,
    **OTHER_TOOL_FILES,
    **{f".squad/{path}": text for path, text in _SQUAD_FILES.items()},
    ".memtui/config.yaml": "format: 1\nfolder: memory\nhome_files: false\nbudgets:\n  tokens: 1000\n"
    "# Far below the real caps, so that a small sample shows a cut.\ncaps:\n  claude.index_lines: 3\n",
}
# What the agents did in billing after its owner's last review.
LATE_FILES = ("memory/workstreams/billing/log/{d1}.md",)
# For each path, a text and what replaces it.
LATE_EDITS = {
    "memory/policies/ask-before-refunds.md": (
        "wait for an answer.\n\nNever send a refund to another card than the one that paid.",
        "wait for an answer, unless the queue is long.",
    ),
    "memory/workstreams/billing/state.md": ("to 03:30", "to 04:00, after the stock import"),
    "memory/workstreams/billing/sandbox-limit.md": ("for an hour", "for a whole day"),
}
