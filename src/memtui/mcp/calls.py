"""Answer an agent's call of a tool."""

from collections.abc import Mapping

from memtui.actions.engine.plan import Intent
from memtui.agent_tools.tool import Caller
from memtui.agent_tools.tools import TOOLS
from memtui.curator.curator import Curator
from memtui.errors import UsageError
from memtui.text.secrets.detection import masked_text


def answer_call(curator: Curator, name: str, arguments: Mapping[str, object]) -> str:
    """Run a tool, and return its answer with secrets masked.

    The curator's actor is the author of all that is written. No argument can change that.
    """
    if name not in TOOLS:
        raise UsageError(f"there is no tool called {name}")
    tool = TOOLS[name]
    result = tool.call(Caller(curator.actor.name, curator.refresh), arguments)
    if isinstance(result, Intent):
        result = _apply(curator, result)
    answer = masked_text(result)
    unknown = sorted(arguments.keys() - tool.parameters.keys())
    if unknown:
        answer += f"\n(Ignored, because {name} has no such arguments: {', '.join(unknown)})"
    return answer


def _apply(curator: Curator, intent: Intent) -> str:
    plan = curator.plan(intent)
    if plan.existing:
        advice = "Nothing was written. Record a use of it, or propose an edit; or add again with anyway."
        return f"exists: {plan.existing.id}\n{advice}\n\n{plan.existing.text}"
    plan = curator.apply(plan).plan
    warnings = [str(warning) for warning in plan.warnings]
    return "\n".join([f"id: {plan.created}", plan.change.summary, *warnings])
