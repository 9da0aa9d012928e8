"""Find instructions that run a package manager which another instruction forbids."""

import re
from collections.abc import Iterator

from memtui.model.finding import Finding
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext, location_of
from memtui.queries.health.claims.mentions import Mention, is_instruction, mentions_in
from memtui.queries.reach.together import loads_whenever
from memtui.queries.similarity.located import LocatedStatement, statements_in
from memtui.queries.similarity.settings import setting_of
from memtui.queries.similarity.statements import has_exception, is_negated
from memtui.text.display import quoted
from memtui.text.regex import Regex

# Only what works on the project counts. `npm install -g x` and `pip install uv` set up the machine.
_COMMAND = Regex(
    r"(?:^[ \t$]*|(?<=`)|(?<=&& ))"
    r"(?P<command>(?P<tool>npm|pnpm|yarn|bun|pip) "
    r"(?:run [\w:-]+|test|ci|install(?: -[er] [^\s`]+)?(?=[ \t]*(?:[`#&\r\n]|$))))",
    re.MULTILINE,
)
_TOOLS = frozenset({"npm", "pnpm", "yarn", "bun", "pip"})
_SHOWS_WHAT_IS_WRONG = Regex(r"❌|✗|→|->|\b(?:bad|wrong|instead|incorrect|breaks?|fails?)\b", re.IGNORECASE)


def banned_commands(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each line that runs a forbidden tool, where its reader has the ban too."""
    instructions = list(filter(is_instruction, check.in_use))
    bans: dict[str, list[LocatedStatement]] = {}
    for memory in instructions:
        for located in statements_in(memory):
            for tool in _tools_banned_by(located):
                bans.setdefault(tool, []).append(located)
    for memory in instructions:
        for mention in mentions_in(memory, _COMMAND, lambda match: match["tool"] in bans):
            ban = next((ban for ban in bans[mention.match["tool"]] if _breaks(check, mention, ban)), None)
            if ban:
                yield _finding(memory, mention, ban)


def _tools_banned_by(located: LocatedStatement) -> Iterator[str]:
    """Yield the tools that a sentence forbids for every purpose, as "never npm/yarn" does."""
    if has_exception(located.passage.text) or located.setting.cases:
        return
    for clause in located.statement.clauses:
        names = {name for term, _ in clause.terms for name in term.word.split("/")}
        if clause.is_negated and clause.is_rule and names <= _TOOLS | {"npx"}:
            yield from sorted(names & _TOOLS)


def _breaks(check: CheckContext, mention: Mention, ban: LocatedStatement) -> bool:
    passage = mention.passage
    if not mention.is_in_code or not mention.is_current or has_exception(passage.text):
        return False
    setting = setting_of(passage.headings, passage.lead_in)
    if setting.forbids or not setting.is_in_force or _SHOWS_WHAT_IS_WRONG.search(passage.text):
        return False
    if is_negated(" ".join(mention.sentence_around()).replace("`", "")) or is_negated(passage.lead_in):
        return False
    return loads_whenever(check.snapshot, ban.memory, mention.memory)


def _finding(memory: Memory, mention: Mention, ban: LocatedStatement) -> Finding:
    place = location_of(ban.memory, ban.line)
    command = mention.match["command"]
    message = (
        f"it runs `{command}`, but {place} says {quoted(ban.statement.text)}; "
        "correct the command, or give the rule an exception"
    )
    return Finding("conflict", memory.path, mention.line, message, cause=f"contradicts {place}")
