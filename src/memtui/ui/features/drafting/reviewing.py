"""Have a model look for contradictions and repeats, and choose who drafts."""

from functools import partial

from memtui.actions.engine.plan import Plan
from memtui.actions.queue.drafts import check_review
from memtui.curator import drafters, environment
from memtui.curator.drafting import DraftJob
from memtui.errors import MemtuiError
from memtui.model.drafting import Drafted
from memtui.queries.drafting.requests import review_request
from memtui.text.display import visible
from memtui.ui.action import AppScreen
from memtui.ui.features.budget.meter import meter_profile
from memtui.ui.features.drafting.asking import agreed_job, choose_drafter, run_job
from memtui.ui.features.drafting.waiting import start_waiting
from memtui.ui.key_hints import key_for


async def ask_for_review(screen: AppScreen) -> None:
    profile = meter_profile(screen)
    assert profile
    # It sends far more than a draft does, so it is shown every time.
    request = partial(review_request, screen.snapshot, profile)
    job = await agreed_job(screen.backend, screen.ask, request, always_shows=True)
    if job:
        start_waiting(screen.app, _wait_for_review(screen, job))


async def _wait_for_review(screen: AppScreen, job: DraftJob) -> None:
    try:
        with screen.working(f"{key_for('back')} stops {job.drafter.name}'s review"):
            drafted = await run_job(job)
    except MemtuiError as error:
        _report(screen, f"No review: {error}")
    else:
        # On a worker of its own, since a write cannot be cancelled.
        screen.app.run_worker(_check_and_file(screen, job.request.profile, drafted))


async def _check_and_file(screen: AppScreen, profile: str, drafted: Drafted) -> None:
    run = environment.new_run()
    try:
        with screen.working("Checking the claims"):
            review = await screen.backend.run(
                lambda curator: check_review(curator.snapshot, curator.actor, profile, drafted, run)
            )
            proposal = review.proposal
            if proposal:
                await _file(screen, await screen.backend.run(lambda curator: curator.plan(proposal)))
        _report(screen, review.summary)
    except MemtuiError as error:
        _report(screen, f"No review: {error}")


async def _file(screen: AppScreen, plan: Plan) -> None:
    """Write the proposals. The person may be busy, so their selection stays, as when an agent writes."""
    if await screen.backend.run(lambda curator: curator.applying_may_prompt(plan)):
        await screen.apply(plan)
        return
    applied = await screen.backend.run(lambda curator: curator.apply(plan))
    await screen.reload()
    if applied.commit_failure:
        _report(screen, f"Written, but not committed: {applied.commit_failure}")


def _report(screen: AppScreen, message: str) -> None:
    """Show a message for longer than usual, since the person may have looked away."""
    screen.app.notify(visible(message), markup=False, timeout=20)


async def choose(screen: AppScreen) -> None:
    if await choose_drafter(screen.ask):
        screen.tell(drafters.describe_choice())
