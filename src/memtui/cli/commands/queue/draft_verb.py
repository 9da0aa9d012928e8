import signal
from collections.abc import Iterator
from contextlib import contextmanager

import click

from memtui.actions.queue.drafts import check_review, proposal_of, successor_request
from memtui.cli.asking import confirm, confirm_person
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, WriteFlags, write_options
from memtui.cli.output import print_json, say, warn
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.curator import drafters, environment
from memtui.curator.curator import Curator
from memtui.curator.drafting import DraftJob
from memtui.errors import MemtuiError, Refused, UsageError
from memtui.model.drafting import Drafted, DraftRequest
from memtui.queries.budget.start_up_text import reader_profile
from memtui.queries.drafting.requests import review_request


@verb(HelpGroup.CHANGE, "memtui draft vat-rounding --dry-run")
@click.argument("names", metavar="[ID]...", nargs=-1)
@click.option("--review", is_flag=True, help="Ask for contradictions and repeats in what a profile loads.")
@click.option("--profile", default="", help="The profile to review. By default, that of `memtui context`.")
@click.option("--why", default="", help="The reason that the proposal gives.")
@click.option("--use", type=OneOf(*drafters.CHOICES), help="Choose who drafts from now on, in every store.")
@write_options
def draft_verb(
    names: tuple[str, ...], review: bool, profile: str, why: str, use: str | None, flags: WriteFlags
) -> None:
    """Have your own agent draft a shorter or a merged text.

    One ID is shortened, and several are merged. The draft waits in the queue, and is never applied by itself.
    It is off until you choose a client with --use, or name a command in MEMTUI_DRAFT_COMMAND. The first time
    in a store, it shows what will be sent and asks. --dry-run shows that, and sends nothing.
    """
    if [bool(names), review, bool(use)].count(True) != 1:
        raise UsageError("give one of these: the IDs to shorten or merge, --review, or --use")
    if profile and not review:
        raise UsageError("--profile works only with --review")
    if use:
        _choose(use, flags)
        return
    curator = open_store()
    curator.require_person()
    snapshot = curator.snapshot
    if review:
        request = review_request(snapshot, reader_profile(snapshot, profile))
    else:
        request = successor_request(snapshot, curator.actor, names)
    if flags.dry_run:
        _print_dry_run(curator, request, flags)
        return

    drafted = _ask(curator, DraftJob(curator, drafters.chosen_drafter(), request), flags)
    curator.refresh()  # agents may have written in the meantime
    if review:
        _file_claims(curator, request.profile, drafted, flags)
        return
    try:
        intent = proposal_of(request, drafted, why, environment.new_run())
        extra_json = {"drafted_by": drafted.by, "text": drafted.text}
        perform(curator, intent, flags, ask_first=False, extra_json=extra_json)
    except MemtuiError:
        warn(f"This draft was not filed:\n\n{drafted.text}")
        raise


def _choose(choice: str, flags: WriteFlags) -> None:
    if environment.agent():
        raise Refused("only a person may choose who drafts")
    if not flags.dry_run:
        drafters.choose(choice)
    if flags.as_json:
        print_json({"draft_client": choice, "dry_run": flags.dry_run})
    elif flags.dry_run:
        say(f"This would set draft_client to {choice}.")
    else:
        say(drafters.describe_choice())


def _print_dry_run(curator: Curator, request: DraftRequest, flags: WriteFlags) -> None:
    """Print what would be sent. It works before a client is chosen, so that the person can look first."""
    try:
        job = DraftJob(curator, drafters.chosen_drafter(), request)
        program, notes, text = job.drafter.command_line, job.notes, job.text
    except drafters.DraftsAreOff as error:
        program, notes, text = None, [f"memtui: {error}"], request.text
    if flags.as_json:
        sent = {"program": program, "request": text, "private": list(request.private)}
        print_json({"id": None, "dry_run": True, **sent, "masked": request.masked, "notes": notes})
    else:
        say("\n".join([text, *notes, *request.warnings]))


def _ask(curator: Curator, job: DraftJob, flags: WriteFlags) -> Drafted:
    if job.needs_consent:
        # The notes come last, where a long text does not push them off the screen.
        warn("\n".join([job.text, *job.notes, *job.request.warnings]))
        if not flags.yes:
            confirm(curator, "Send it, and from now on send without asking in this store?")
        confirm_person(curator)
        job.agree()
    else:
        confirm_person(curator)
        for warning in job.request.warnings:
            warn(warning)
    if environment.has_terminal():
        warn(f"Waiting for {job.drafter.name}; ctrl+c cancels.")
    with _cancelled_by_signals(job):
        return job.run()


@contextmanager
def _cancelled_by_signals(job: DraftJob) -> Iterator[None]:
    """Cancel the job if memtui gets a signal that would end it.

    The drafting program has a session of its own, so it would otherwise go on running.
    Ctrl+C cancels too, because a KeyboardInterrupt inside `Popen.wait` can leave that locked for good.
    """
    numbers = [member for member in signal.Signals if member.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    handlers = {number: signal.signal(number, lambda *_: job.cancel()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _file_claims(curator: Curator, profile: str, drafted: Drafted, flags: WriteFlags) -> None:
    run = environment.new_run()
    review = check_review(curator.snapshot, curator.actor, profile, drafted, run)
    result = {
        "drafted_by": drafted.by,
        "group": run if review.proposal else None,
        "proposals": [request.id for request in review.requests],
        "dropped": review.dropped.total(),
        "dropped_because": dict(review.dropped),
    }
    if review.proposal:
        perform(curator, review.proposal, flags, ask_first=False, extra_json=result)
    elif flags.as_json:
        print_json({"id": None, "entry": None, **result})
    if not flags.as_json:
        say(review.summary)
