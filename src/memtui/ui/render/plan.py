"""Render the preview of a plan: its effect, its checks and its diffs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.engine.omissions import RULES_ONLY
from memtui.actions.engine.plan import Plan
from memtui.actions.engine.shared_warnings import merged
from memtui.model.change import Check, Verdict
from memtui.model.paths import PROPOSAL_FOLDERS
from memtui.queries.reach.wording import Tone, describe_effect
from memtui.text.display import shorten
from memtui.ui.render.parts import Clipped, Hanging, diff_lines, labelled, marked
from memtui.ui.styles import block, joined, line, secret_mask

TONE_STYLES = {Tone.HEADLINE: "", Tone.PLAIN: "muted", Tone.LOSS: "warning", Tone.RULE_LOSS: "blocked"}

_MAX_FILES_WITHOUT_SUMMARY = 4
_MAX_LACKING_RULES = 12
_VERDICT_ORDER = (Verdict.BLOCKED, Verdict.OVERRIDDEN, Verdict.WARNING, Verdict.MET)


def plan_page(
    plan: Plan, is_brief: bool = False, leads_with_checks: bool = False
) -> Iterator[RenderableType]:
    """Yield a plan's effect, checks and diffs. If `is_brief`, a warning about the store gets one row."""
    change = plan.change
    effect, checks = _effect_lines(plan), _check_lines(plan, is_brief)
    yield from chain(checks, effect) if leads_with_checks else chain(effect, checks)
    if len(change.edits) > _MAX_FILES_WITHOUT_SUMMARY:
        counts = Counter(edit.diff.verb for edit in change.edits)
        summary = ", ".join(f"{count:,} {verb}" for verb, count in counts.items())
        yield labelled("≡", f"files: {summary}")
    proposals_last = sorted(plan.shown_edits, key=lambda edit: edit.path.startswith(PROPOSAL_FOLDERS))
    yield from diff_lines(secret_mask.edit(edit) for edit in proposals_last)
    is_audit_only = (change.subjects or change.attestations) and not change.edits
    if is_audit_only and not plan.blockers:
        yield Text("No memory file changes. This is only recorded in the audit log.", "muted")


def _effect_lines(plan: Plan) -> Iterator[RenderableType]:
    if plan.effects is None:
        return
    for tone, text in describe_effect(plan.effects):
        mark = "≈" if tone is Tone.HEADLINE else " "
        yield marked(mark, "muted", block(text, TONE_STYLES[tone]))


def worst_first(checks: Sequence[Check]) -> list[Check]:
    """Return the checks with the blockers first. A long list of omissions follows the other warnings."""
    return sorted(merged(checks), key=lambda check: (_VERDICT_ORDER.index(check.verdict), bool(check.lacks)))


def problem_line(check: Check) -> Hanging:
    """Return the line for a check that did not pass."""
    parts = [Text(check.name, check.verdict), block(check.message)]
    if check.about:
        parts.append(line(f"({shorten(check.about, 40)})", "muted"))
    return marked(check.verdict.glyph, check.verdict, joined(parts, " "))


def is_about_store(check: Check, plan: Plan | None) -> bool:
    """Tell whether any change would get this warning, so that a single row is enough for it."""
    return bool(check.cause) and not (plan and check in plan.surprises)


def _check_lines(plan: Plan, is_brief: bool) -> Iterator[RenderableType]:
    """Yield the checks, with the blockers first. In a batch, the checks that passed are left out."""
    for check in worst_first(plan.checks):
        if len(check.lacks) > 1 and check.lacks[0][0] in RULES_ONLY:
            yield from _lacking_rule_lines(check)
        elif is_brief and is_about_store(check, plan):
            problem = problem_line(check)
            yield Clipped(problem.mark + problem.text)
        elif check.verdict is not Verdict.MET:
            yield problem_line(check)
        elif not check.about:
            description = joined([Text(check.name, "met"), line(check.message)], " ")
            yield Clipped(Text.assemble((f"{check.verdict.glyph} ", "met"), description))


def _lacking_rule_lines(check: Check) -> Iterator[RenderableType]:
    """Yield the rules that a rewrite lacks, one to a row."""
    heading, _, _ = check.message.partition(' "')
    yield problem_line(replace(check, message=heading))
    for _, rule in check.lacks[:_MAX_LACKING_RULES]:
        yield Clipped(Text.assemble(("  · ", "warning"), line(rule.replace("**", ""))))
    if len(check.lacks) > _MAX_LACKING_RULES:
        yield Text(f"  and {len(check.lacks) - _MAX_LACKING_RULES:,} more", "muted")
