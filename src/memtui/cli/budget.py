"""The verbs about what loads at start-up."""

from dataclasses import asdict
from typing import Any

import click

from memtui.actions.budget.fit import Fit
from memtui.actions.budget.loading import RaiseLine, SetLoad
from memtui.cli import shapes
from memtui.cli.flags import choice_of, json_option
from memtui.cli.options import ids_argument, open_store, person_options
from memtui.cli.output import print_findings, print_json, print_table, say, warn
from memtui.cli.perform import WriteFlags, perform
from memtui.curator import environment
from memtui.errors import UsageError
from memtui.model.caps import CAPS, cap_named
from memtui.model.layer import Load
from memtui.model.profile import Profile, amount_of
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.ceilings import usages
from memtui.queries.budget.fit import EvictTo, FitPlan
from memtui.queries.budget.growth import growth_of
from memtui.queries.budget.profiles import default_profile, find_profile
from memtui.queries.budget.start_up_text import context_of, reader_profile
from memtui.queries.budget.weights import name_of_cut, weights_in
from memtui.queries.lookup import find_memory
from memtui.text.display import shorten, some_of, visible_line

_ENTRIES_SHOWN, _BAR = 5, 40


def _amount(_context: click.Context, option: click.Parameter, written: str | None) -> int:
    amount = 0 if written is None else amount_of(written)
    if amount is None or (written is not None and amount < 1):
        raise UsageError(f"{option.opts[0]} takes a number of tokens, such as 10000 or 10k")
    return amount


@click.command("budget")
@click.option("--profile", "name", default="", help="Only this one.")
@click.option("--entries", is_flag=True, help="Every entry, and not just each file's heaviest.")
@click.option("--growth", is_flag=True, help="What it weighed at earlier commits.")
@json_option
def budget_verb(name: str, entries: bool, growth: bool, as_json: bool) -> None:
    """Show what each reader loads at start-up, heaviest first."""
    snapshot = open_store().snapshot
    print_findings(snapshot.blocking_findings)
    profiles = [find_profile(snapshot, name)] if name else snapshot.profiles
    if as_json:
        print_json([shapes.profile_shape(snapshot, profile, growth) for profile in profiles])
        return
    print_table([("tokens", "limit", "bytes", "profile", ""), *map(_budget_row, profiles)])
    for profile in profiles[:1]:
        _print_profile(snapshot, profile, None if entries else _ENTRIES_SHOWN)
        points = growth_of(snapshot, profile) if growth else []
        if points:
            say("\nGrowth:" + " no commit has its files" * (len(points) == 1))
            most = max(point.tokens for point in points) or 1
            print_table(
                (f"{p.time:%Y-%m-%d}", p.tokens, p.commit or "now", "#" * (_BAR * p.tokens // most))
                for p in points
            )
    say("\nTokens are an estimate.")


def _print_profile(snapshot: Snapshot, profile: Profile, most: int | None) -> None:
    say(f"\n{profile.name} loads:")
    rows: list[tuple[object, ...]] = []
    for file in profile.files:
        rows.append((file.tokens, file.layer, file.path + (file.note and f" ({file.note})")))
        entries = [w for w in weights_in(snapshot, profile, file) if w.memory and w.memory.is_entry]
        rows += [(weight.tokens, "", f"· {shorten(weight.title, 70)}") for weight in entries[:most]]
    print_table(rows)
    for cut in profile.cut:
        say(visible_line(f"not loaded: {cut.path}:{cut.line}: {shorten(cut.text, 100)}"), "yellow")
    say("\nCeilings:")
    print_table((u.amount, "of", u.limit, u.state, u.label, u.about) for u in usages(snapshot, profile))


@click.command("caps")
@json_option
def caps_verb(as_json: bool) -> None:
    """List how much each tool is taken to load, and on whose word."""
    snapshot = open_store().snapshot
    in_use = {cap.name: cap for profile in snapshot.profiles for cap in profile.caps}
    caps = [in_use.get(name) or cap_named(name, snapshot.context.config.caps) for name in CAPS]
    if as_json:
        print_json(list(map(asdict, caps)))
    else:
        print_table((cap.name, cap.amount, cap.unit, cap.basis) for cap in caps)


def _budget_row(profile: Profile) -> tuple[object, ...]:
    excess = profile.tokens - profile.limit
    return (
        profile.tokens,
        profile.limit,
        profile.bytes,
        profile.name,
        f"{excess:,} over" if excess > 0 else "",
    )


@click.command("context")
@click.option(
    "--profile", "name", default="", help="By default the agent's own, `native`, or else the heaviest."
)
@click.option("--workstream", default="", help="The profile of this workstream, even a new one.")
@click.option("--topic", "topics", multiple=True, help="Add what loads only for this topic or file.")
@click.option(
    "--max-tokens", callback=_amount, metavar="N", help="Drop the least important, but never a policy."
)
@json_option
def context_verb(name: str, workstream: str, topics: tuple[str, ...], max_tokens: int, as_json: bool) -> None:
    """Print the text that a reader gets at start-up."""
    snapshot, agent = open_store().snapshot, environment.agent()
    print_findings(snapshot.blocking_findings)
    profile = reader_profile(snapshot, name, workstream, agent.name if agent else "")
    context = context_of(snapshot, profile, topics, max_tokens)
    if as_json:
        dropped = [{"title": w.title, "path": w.file.path, "tokens": w.tokens} for w in context.dropped]
        cut = list(map(asdict, profile.cut))
        print_json(
            {
                "profile": profile.name,
                "text": context.text,
                "tokens": context.tokens,
                "dropped": dropped,
                "cut": cut,
            }
        )
        return
    say(context.text.removesuffix("\n"))
    if lost := list(dict.fromkeys(name_of_cut(snapshot, cut) for cut in profile.cut)):
        warn(visible_line(f"Past the cut, and not loaded: {some_of(lost)}"))


@click.command("fit")
@click.option("--profile", "name", default="", help="By default the heaviest.")
@click.option("--tokens", "limit", callback=_amount, metavar="N", help="By default the profile's own limit.")
@click.option("--keep", multiple=True, metavar="ID", help="Leave this one, and find others. May be repeated.")
@click.option("--to", "way", type=choice_of(*EvictTo), help="Move everything this way, where it can go.")
@click.option("--partial", is_flag=True, help="Apply the moves even if they cannot meet the limit.")
@person_options
def fit_verb(
    name: str, limit: int, keep: tuple[str, ...], way: str | None, partial: bool, reason: str, **options: Any
) -> None:
    """Archive or set aside the least missed entries, until a profile is under a limit."""
    curator, flags = open_store(), WriteFlags(**options)
    snapshot = curator.snapshot
    profile = default_profile(snapshot, name or next((p.name for p in snapshot.profiles), ""))
    fitting = FitPlan(snapshot, profile, limit or profile.limit)
    moves = fitting.propose({find_memory(snapshot, kept).ref for kept in keep}, EvictTo(way) if way else None)
    rows = [shapes.move_shape(c, moves[c.memory.ref]) for c in fitting.candidates if c.memory.ref in moves]
    table = [(row["tokens"], row["to"], shorten(str(row["title"]), 50), row["why"]) for row in rows]
    perform(
        curator,
        Fit(profile.name, fitting.limit, moves, reason, partial),
        flags,
        extra={"moves": rows},
        table=table,
    )


@click.command("load")
@ids_argument
@click.option("--as", "load", type=choice_of(Load.ALWAYS, Load.ON_DEMAND), required=True)
@person_options
def load_verb(names: tuple[str, ...], load: str, reason: str, **flags: Any) -> None:
    """Make memories load at every start, or on demand."""
    perform(open_store(), SetLoad(names, Load(load), reason), WriteFlags(**flags))


@click.command("raise")
@click.argument("name", metavar="ID")
@person_options
def raise_verb(name: str, reason: str, **flags: Any) -> None:
    """Move a memory's index line up. ID may also be a line of an index, as PATH:LINE."""
    perform(open_store(), RaiseLine(name, reason), WriteFlags(**flags))
