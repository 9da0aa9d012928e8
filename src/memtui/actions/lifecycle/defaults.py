"""What a form starts with. It is shown, and the person can change it; the gates take nothing for granted."""

from collections.abc import Sequence

from memtui.model.layer import BY_REVIEW, Layer
from memtui.model.memory import Memory, is_feedback
from memtui.model.snapshot import Snapshot


def default_promotion(snapshot: Snapshot, memories: Sequence[Memory]) -> tuple[Layer | None, str]:
    """The layer, and the enforcement. For a person working alone, feedback becomes an advisory rule."""
    config = snapshot.context.config
    is_alone = not config.owners.policy and not config.require_enforcement
    return (Layer.POLICY, BY_REVIEW) if is_alone and all(map(is_feedback, memories)) else (None, "")
