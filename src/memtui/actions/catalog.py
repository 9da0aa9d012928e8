"""Find what an action has declared from its audit name, which is all that an audit entry stores."""

import pkgutil
from functools import cache
from importlib import import_module

from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.plan import Intent


def find_audit_action(name: str) -> AuditAction:
    """Return the declaration with this name. An unknown name gets the defaults, which need an owner."""
    for action in all_audit_actions():
        if name in action.names:
            return action
    return AuditAction(name)


def all_audit_actions() -> list[AuditAction]:
    """Collect the declaration of every Intent, so that nobody has to keep a list of them."""
    _import_planners()
    actions = []
    intents = Intent.__subclasses__()
    while intents:
        intent = intents.pop()
        intents += intent.__subclasses__()
        if "audit" in vars(intent):
            actions.append(intent.audit)
    return actions


@cache
def _import_planners() -> None:
    package = import_module("memtui.actions")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)
