from collections.abc import Sequence
from dataclasses import asdict

import click

from memtui.cli.commands.budget.options import from_option, start_folder
from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import print_findings, print_json, print_table, say
from memtui.cli.shapes import Shape
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.layer import LADDER, Layer
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.ceilings import usages
from memtui.queries.budget.folders import heavy_folders
from memtui.queries.budget.growth import growth_of
from memtui.queries.budget.profiles import requested_profile, unused_clients
from memtui.queries.budget.weights import weights_in, weights_of
from memtui.snapshot.profiles import profiles_from
from memtui.text.display import counted, shorten, visible_line

_ENTRIES_SHOWN = 5
_CUT_LINES_SHOWN = 5
_BAR_WIDTH = 40


@verb(HelpGroup.BUDGET, "memtui budget", is_common=True)
@click.option(
    "--profile", "profile_name", default="", help="Show only this profile, even of an unused client."
)
@click.option(
    "--entries",
    "all_entries",
    is_flag=True,
    help="List every entry and every line that is cut off, not only a few.",
)
@click.option("--growth", is_flag=True, help="Also show its size at earlier commits.")
@from_option
@json_option
def budget_verb(profile_name: str, all_entries: bool, growth: bool, started_in: str, as_json: bool) -> None:
    """Show how many tokens each agent loads at start-up.

    A profile is what one tool or agent loads. The largest comes first, and its files are listed.
    """
    snapshot = open_store().snapshot
    print_findings(snapshot.serious_findings)
    folder = start_folder(snapshot, started_in)
    if profile_name:
        profiles = [requested_profile(snapshot, profile_name, folder)]
    else:
        profiles = list(profiles_from(snapshot, folder))
    in_folders = [] if folder else heavy_folders(snapshot, profiles)
    if as_json:
        print_json([_profile_shape(snapshot, profile, in_folders, growth) for profile in profiles])
        return
    header = ("tokens", "limit", "bytes", "profile", "")
    print_table([header, *(_profile_row(profile) for profile in (*profiles, *in_folders))])
    if profiles:
        _print_files(snapshot, profiles[0], all_entries)
        _print_ceilings(snapshot, profiles[0])
        if growth:
            _print_growth(snapshot, profiles[0])
    say("\nTokens are an estimate.")
    unused = unused_clients(snapshot)
    if unused and not profile_name:
        say(f"To see what another client would load, use --profile with one of: {', '.join(unused)}.")


def _profile_row(profile: Profile) -> tuple[object, ...]:
    excess = profile.tokens - profile.limit
    notes = []
    if excess > 0:
        notes.append(f"{excess:,} over")
    if profile.fixed_tokens:
        notes.append(f"{profile.fixed_tokens:,} are a fixed cost")
    if profile.cut:
        notes.append(f"{counted(len(profile.cut), 'line')} cut off")
    if profile.caveat:
        notes.append(profile.caveat)
    return (profile.tokens, profile.limit, profile.bytes, profile.label, "; ".join(notes))


def _print_files(snapshot: Snapshot, profile: Profile, all_entries: bool) -> None:
    say(f"\n{visible_line(profile.label)} loads:")
    rows: list[tuple[object, ...]] = []
    for file in profile.files:
        label = f"{file.path} ({file.note})" if file.note else file.path
        rows.append((file.tokens, file.layer, label))
        weights = weights_in(snapshot, profile, file)
        entries = [weight for weight in weights if weight.memory and weight.memory.is_entry]
        if not all_entries:
            entries = entries[:_ENTRIES_SHOWN]
        rows += [(entry.tokens, "", f"· {shorten(entry.title, 70)}") for entry in entries]
    print_table(rows)
    shown = profile.cut if all_entries else profile.cut[:_CUT_LINES_SHOWN]
    for cut in shown:
        say(visible_line(f"not loaded: {cut.path}:{cut.line}: {shorten(cut.text, 100)}"), "yellow")
    if more := len(profile.cut) - len(shown):
        say(f"… and {counted(more, 'more line')}; --entries lists them", "yellow")


def _print_ceilings(snapshot: Snapshot, profile: Profile) -> None:
    say("\nCeilings:")
    print_table(
        (usage.amount, "of", usage.limit, usage.state, usage.label, usage.about)
        for usage in usages(snapshot, profile)
    )


def _print_growth(snapshot: Snapshot, profile: Profile) -> None:
    points = growth_of(snapshot, profile)
    if not points:
        return
    say("\nGrowth:" if len(points) > 1 else "\nGrowth: no commit has its files")
    largest = max(point.tokens for point in points) or 1
    rows = []
    for point in points:
        bar = "#" * (_BAR_WIDTH * point.tokens // largest)
        rows.append((f"{point.time:%Y-%m-%d}", point.tokens, point.commit or "now", bar))
    print_table(rows)


def _profile_shape(
    snapshot: Snapshot, profile: Profile, in_folders: Sequence[Profile], with_growth: bool
) -> Shape:
    weights = sorted(weights_of(snapshot, profile), key=lambda weight: -weight.tokens)
    shape: Shape = {
        "profile": profile.name,
        "from": profile.start_folder or None,
        "caveat": profile.caveat or None,
        "bytes": profile.bytes,
        "tokens": profile.tokens,
        "fixed_tokens": profile.fixed_tokens,
        "limit": profile.limit,
        "layers": {layer: profile.tokens_in(layer) for layer in (*reversed(LADDER), Layer.INDEX)},
        "files": [
            {
                "path": file.path,
                "layer": file.layer,
                "bytes": file.bytes,
                "tokens": file.tokens,
                "note": file.note or None,
                "fixed": file.is_vendors,
            }
            for file in profile.files
        ],
        "caps": [asdict(cap) for cap in profile.caps],
        "cut": [asdict(cut) for cut in profile.cut],
        "folders": [
            {
                "from": load.start_folder,
                "tokens": load.tokens,
                "bytes": load.bytes,
                "cut_lines": len(load.cut),
            }
            for load in in_folders
            if load.name == profile.name
        ],
        "entries": [
            {"id": weight.memory.id, "title": weight.title, "path": weight.file.path, "tokens": weight.tokens}
            for weight in weights
            if weight.memory
        ],
        "ceilings": [
            {
                "name": usage.name,
                "amount": usage.amount,
                "limit": usage.limit,
                "state": usage.state,
                "about": usage.about or None,
            }
            for usage in usages(snapshot, profile)
        ],
    }
    if with_growth:
        shape["growth"] = [asdict(point) for point in growth_of(snapshot, profile)]
    return shape
