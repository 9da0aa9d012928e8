"""The values that a form starts with. The person can change them, and the gates still check them."""

from collections.abc import Sequence

from memtui.model.layer import BY_REVIEW, Layer
from memtui.model.memory import Memory, is_feedback
from memtui.model.snapshot import Snapshot


def default_promotion(snapshot: Snapshot, memories: Sequence[Memory]) -> tuple[Layer | None, str]:
    """Suggest a layer and an enforcement. For a person working alone, feedback becomes an advisory rule."""
    config = snapshot.context.config
    works_alone = not config.owners.policy and not config.require_enforcement
    if works_alone and all(is_feedback(memory) for memory in memories):
        return Layer.POLICY, BY_REVIEW
    return None, ""
