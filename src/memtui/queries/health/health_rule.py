"""The declaration of one rule of `memtui check`."""

from collections.abc import Callable, Iterable

from memtui.frozen import frozen
from memtui.model.finding import Finding
from memtui.queries.health.check_context import CheckContext

Finder = Callable[[CheckContext], Iterable[Finding]]


@frozen(kw_only=True)
class HealthRule:
    """One kind of finding. Declare it in the `RULES` list of the module that has its finder."""

    name: str
    """Users and stored dismissals refer to it, so it never changes."""
    order: int
    """Among rules that are equally severe, the lower number is listed first."""
    why: str
    """Why a finding of this kind matters, in one sentence."""
    finder: Finder | None = None
    """Several rules may share one. None if the findings come from elsewhere, as in `file_rules.py`."""
    extra_finder: Finder | None = None
    """It finds only what the default check leaves out, so it runs only when the rule is asked for."""
    fix_label: str = ""
    """What its automatic fix does, if it has one in `actions/health/fixers.py`."""
    is_default: bool = True
    """False if too few of its findings are worth acting on. It then runs only when it is asked for."""
    is_about_setup: bool = False
    """Its findings say that something does not load or work as meant, so they rank just after the errors."""
    is_about_review: bool = False
    """Its findings say that a person's decision was undone. They rank first, and to dismiss one keeps it."""
    is_dismissible: bool = True
    is_cacheable: bool = True
    """False if the finder looks at more than the memory files: at git, at the code, or at signing keys."""
    is_cacheable_if_clean: bool = False
    """It looks at those only to say more about a finding, so an empty result can be cached all the same."""
