"""What an agent and a model have proposed to clean up. No model wrote these: they are sample data too."""

from memtui.actions.queue.propose_curation import CurationRequest, ProposeCuration
from memtui.model.curation import CurationAction
from memtui.model.destination import Destination
from memtui.model.proposal import Justification

# It lacks "Never release on a Friday."
_RELEASING = """\
## Releasing

1. Write the changes of the week into the changelog, in the customers' words.
2. Tag the last commit of main with the date.
3. Deploy the tag to staging, and buy one product there with the test card.
4. Deploy the tag to production, and watch the error rate for ten minutes.
"""

AGENTS_REVIEW = ProposeCuration(
    (
        CurationRequest(
            CurationAction.ARCHIVE,
            ("flaky-cart-test",),
            Justification(why="The clock is frozen now, and the test has passed 50 runs"),
            id="p-cart-test",
        ),
        CurationRequest(
            CurationAction.ARCHIVE,
            ("banner-copy",),
            Justification(why="The holiday banner has been taken down"),
            id="p-banner",
        ),
        CurationRequest(
            CurationAction.MOVE,
            ("claude:CLAUDE.md#layout",),
            Justification(why="Only a new feature needs the map of the folders"),
            destination=Destination(file="docs/layout.md", when="you add a feature"),
            id="p-layout",
        ),
    ),
    run="r-sample",
)

MODELS_DRAFT = ProposeCuration(
    (
        CurationRequest(
            CurationAction.SHORTEN,
            ("claude:CLAUDE.md#releasing",),
            Justification(why="A made-up draft, which shows how memtui checks one"),
            text=_RELEASING,
            id="p-releasing",
        ),
    ),
    drafted_by="sample-model",
)
