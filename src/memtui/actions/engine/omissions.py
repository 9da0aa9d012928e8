"""Warn of what a rewrite leaves out or invents, and of where it makes a policy weaker."""

from collections.abc import Iterator, Sequence

from memtui.actions.engine.staging import Staging
from memtui.model.change import Check, Verdict
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.queries.governance.loosening import weaker_wording
from memtui.queries.lifecycle.omissions import Lacking, Omission, inventions, omissions
from memtui.text.display import counted, quoted, shorten
from memtui.text.secrets.detection import MASK

LACKS = "lacks"
INVENTS = "invents"
RULES_ONLY = (Lacking.RULE, Lacking.REWORDED)
_EVERYTHING = tuple(Lacking)
_MOST_RULES = 12
_MOST_OTHERS = 30


def check_rewrite(
    staging: Staging,
    olds: Sequence[Memory],
    new_texts: Sequence[str],
    about: str = "",
    kinds: Sequence[Lacking] = _EVERYTHING,
) -> None:
    """Add the warnings for replacing all of `olds` with all of `new_texts`.

    `kinds` narrows them only if the person wrote the new texts.
    """
    policies = [old.body for old in olds if old.layer is Layer.POLICY]
    if policies:
        for message in weaker_wording(policies, new_texts):
            staging.warn("loosens", message, about)
    if staging.staged.has_foreign_text:  # then even a row of the queue must show it
        staging.check(about_omissions(olds, new_texts), about)
        staging.check(about_inventions(olds, new_texts), about)
        staging.check(_mask_gate(olds, new_texts), about)
    else:
        staging.advise(about_omissions(olds, new_texts, kinds), about)


def _mask_gate(olds: Sequence[Memory], new_texts: Sequence[str]) -> Iterator[Check]:
    """A model sees a mask in place of a secret, and may copy it."""
    if any(MASK in text for text in new_texts) and not any(MASK in old.text for old in olds):
        message = f"the new text has {MASK} in place of a secret; leave that out, or say where it is kept"
        yield Check("mask", Verdict.BLOCKED, message)


def about_omissions(
    olds: Sequence[Memory], new_texts: Sequence[str], kinds: Sequence[Lacking] = _EVERYTHING
) -> Iterator[Check]:
    """Yield one warning for each kind of thing that the new texts lack."""
    yield from _warnings(LACKS, omissions(olds, new_texts), kinds)


def about_inventions(olds: Sequence[Memory], new_texts: Sequence[str]) -> Iterator[Check]:
    """Yield one warning for each kind of thing that only the new texts have."""
    yield from _warnings(INVENTS, inventions(olds, new_texts), _EVERYTHING)


def lacks_rule(check: Check) -> bool:
    return any(kind == Lacking.RULE for kind, _ in check.lacks)


def _warnings(name: str, found: Sequence[Omission], kinds: Sequence[Lacking]) -> Iterator[Check]:
    for kind in kinds:
        texts = [omission.text for omission in found if omission.kind is kind]
        if texts:
            lacks = tuple((kind.value, text) for text in texts) if name == LACKS else ()
            yield Check(name, Verdict.WARNING, _message(kind, texts), lacks=lacks)


def _message(kind: Lacking, texts: Sequence[str]) -> str:
    if kind in RULES_ONLY:
        shown = [quoted(text.replace("**", ""), 80) for text in texts[:_MOST_RULES]]
    else:
        shown = [shorten(text, 80) for text in texts[:_MOST_OTHERS]]
    listed = " · ".join(shown)
    if len(texts) > len(shown):
        listed += f" and {len(texts) - len(shown)} more"
    if kind is Lacking.REWORDED:
        return f"the exact words of {counted(len(texts), 'rule')}, now reworded or cut: {listed}"
    return f"{counted(len(texts), kind.value)}: {listed}"
