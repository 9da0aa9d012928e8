"""Find the package scripts, make targets and just recipes that a memory names, and that nothing defines."""

import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from memtui.frozen import frozen
from memtui.model.codebase import Definitions
from memtui.model.memory import Memory
from memtui.queries.health.claims.mentions import (
    FOREIGN_FOLDER,
    Mention,
    StaleClaim,
    cite,
    first_current,
    is_instruction,
    is_skill,
    mentions_in,
)
from memtui.queries.health.file_tree import FileTree, name_of
from memtui.text.regex import Regex

# A whole name, and not the start of a path, a glob, a placeholder or an assignment
_NAME = r"(?P<name>\w[\w:-]*+)(?![/*<{=]|\.\w)"
# A dependency has a version in place of a command.
_SCRIPT = r'"([\w:-]+)"\s*:\s*"(?![\d^~*<>=]|workspace:|catalog:|npm:|latest")'
_BEFORE_COLON = Regex(r"^(?![\s#]|\.PHONY)([^:\n]*):", re.MULTILINE)
_PACKAGE_OPTION = r"(?:(?:--filter|-F|--workspace|-w|workspace)[ =]\S+|-r|-s|--silent)"
_PACKAGE_COMMANDS = (
    "add audit build ci config create dedupe deploy dlx env exec i info init install link list "
    "outdated pack patch prune publish remove setup test update upgrade version why x"
)
_MAY_GO_ELSEWHERE = Regex(r"\b(?:cd|clone|npx|create|init|exec|ssh)\s")
_GOES_ELSEWHERE = Regex(r"\b(?:cd [\"']?(?:\.\./|[~/$<])|git clone |ssh )|--prefix|--cwd|--if-present")
# "make sure", "just run it", "npm run script"
_NOT_A_NAME = Regex(
    r"a|an|the|it|this|that|them|sure|changes?|use|do|say|ask|one|like|and|or|to|in|with|for|"
    r"(?:my|your|some)[\w:-]*|(?:script|target|recipe|command|task)s?(?:[-_]?name)?|name|cmd|foo|x+|xyz",
    re.IGNORECASE,
)


@frozen(kw_only=True)
class Runner:
    """A program that runs the commands which a project defines."""

    noun: str
    file: str
    call: Regex
    definitions: Definitions
    names_today: Regex
    """It finds each defined name, or several that share a line. To find too many is the safer error."""
    may_define_more: Regex | None = None
    """It matches a file that may define names which it does not spell out."""
    generators: tuple[str, ...] = ()
    """The files from which some tool writes more such definitions."""


_RUNNERS = [
    Runner(
        noun="script",
        file="package.json",
        call=Regex(rf"(?:npm(?= run)|pnpm|yarn|bun)(?: {_PACKAGE_OPTION})* (?:run(?:-script)? )?+{_NAME}"),
        definitions=Definitions(
            name="scripts",
            globs=("*package.json",),
            pattern=rf"[ \t]*{_SCRIPT}",
        ),
        names_today=Regex(_SCRIPT),
    ),
    Runner(
        noun="target",
        file="Makefile",
        call=Regex(rf"make(?: -j ?\d*| -s)* {_NAME}"),
        definitions=Definitions(
            name="targets",
            globs=("*[Mm]akefile", "*.mk"),
            pattern=r"(\w[\w-]*)[\w -]*:(?!:?=)",
        ),
        names_today=_BEFORE_COLON,
        may_define_more=Regex(r"^(?:-?include\b|[^\s#=:]*\$[^=\n]*:(?!=))", re.MULTILINE),
        generators=("CMakeLists.txt", "Makefile.am", "Makefile.in", "Makefile.PL", "configure"),
    ),
    Runner(
        noun="recipe",
        file="justfile",
        call=Regex(rf"just {_NAME}"),
        definitions=Definitions(
            name="recipes",
            globs=("*[Jj]ustfile", "*.just"),
            pattern=r"@?(\w[\w-]*)[^:\n]*:(?!=)",
        ),
        names_today=_BEFORE_COLON,
        may_define_more=Regex(r"^(?:import|mod|set fallback)\b", re.MULTILINE),
    ),
]


class _DefinedNames:
    """What the repository's files define for one runner today. They are read when first needed."""

    def __init__(self, tree: FileTree, runner: Runner) -> None:
        self._tree = tree
        self._runner = runner

    @cached_property
    def texts(self) -> list[str]:
        return list(self._tree.texts_of(self._runner.definitions.globs))

    @cached_property
    def names(self) -> set[str]:
        lines = self._runner.names_today.findall("\n".join(self.texts))
        return set(re.findall(r"[\w:-]+", " ".join(lines)))

    @cached_property
    def is_complete(self) -> bool:
        """Whether the files are there, and spell out every name."""
        if any(name in self._tree.present.by_name for name in (".gitmodules", *self._runner.generators)):
            return False
        may_define_more = self._runner.may_define_more
        if may_define_more and any(map(may_define_more.search, self.texts)):
            return False
        return bool(self.texts) and all(self.texts)

    def has_pattern_for(self, name: str) -> bool:
        """Tell whether a rule such as "test-%:" covers the name, or it stands for a family, as "db:" does."""
        if name.endswith((":", "-")) and any(other.startswith(name) for other in self.names):
            return True
        patterns = re.findall(r"^([\w-]*%[\w-]*) *:", "\n".join(self.texts), re.MULTILINE)
        return any(fnmatchcase(name, pattern.replace("%", "*")) for pattern in patterns)

    def is_installed(self, name: str) -> bool:
        """Tell whether a dependency has this name, or a script runs a program of this name."""
        program = re.compile(rf'(?:[/"]|&& ){re.escape(name)}(?:-cli)?[" ]')
        return any(map(program.search, self.texts))


def stale_commands(tree: FileTree, memories: Collection[Memory]) -> Iterator[tuple[Memory, StaleClaim]]:
    for runner in _RUNNERS:
        defined = _DefinedNames(tree, runner)
        for memory in memories:
            for mention in _undefined_calls(memory, runner, defined):
                claim = _claim(tree, runner, defined, mention)
                if claim:
                    yield memory, claim


def _undefined_calls(memory: Memory, runner: Runner, defined: _DefinedNames) -> list[Mention]:
    def is_wanted(match: re.Match[str]) -> bool:
        return _starts_command(match) and match["name"].rstrip(":") not in defined.names

    mentions = mentions_in(memory, runner.call, is_wanted)
    commands = (mention for mention in mentions if mention.is_in_code or _is_npm_run(mention.match))
    return first_current(commands, lambda mention: mention.match["name"])


def _is_npm_run(match: re.Match[str]) -> bool:
    return match[0].startswith("npm run")


def _starts_command(match: re.Match[str]) -> bool:
    """Tell a command from words such as "make sure", also in a comment in a code block."""
    before = match.string[max(0, match.start() - 60) : match.start()].rpartition("\n")[2]
    last_word = "".join(before.split()[-1:])
    if _is_npm_run(match) or not last_word:
        return True
    return last_word.endswith(("`", "$", ";", "&&")) or "=" in last_word


def _claim(tree: FileTree, runner: Runner, defined: _DefinedNames, mention: Mention) -> StaleClaim | None:
    command = mention.match[0].rstrip(":")
    name = mention.match["name"].rstrip(":")
    # All but npm also run an installed program, and have commands of their own.
    may_be_program = runner.noun == "script" and not command.startswith("npm")
    is_built_in = name in _PACKAGE_COMMANDS.split() and " run " not in command
    if may_be_program and (is_built_in or defined.is_installed(name)):
        return None
    if defined.has_pattern_for(mention.match["name"]) or _runs_elsewhere(mention):
        return None
    removed = tree.codebase.removed_names(runner.definitions).get(name)
    if removed and not FOREIGN_FOLDER.search(removed.path) and _may_be_ours(mention, name):
        evidence = f"fails: the {runner.noun} was removed from {removed.path} in {cite(removed.commit)}"
        cause = f"{removed.commit.sha} removed {runner.noun}s from {name_of(removed.path)}"
    elif defined.is_complete and _is_surely_ours(mention) and (not may_be_program or ":" in name):
        evidence = f"fails: no {runner.file} has that {runner.noun}"
        cause = f"there is no {runner.noun} {name}"
    else:
        return None
    return StaleClaim(name=f"`{command}`", line=mention.line, evidence=evidence, cause=cause)


def _runs_elsewhere(mention: Mention) -> bool:
    """Tell whether the commands before it, or its options, may leave this repository."""
    _, after = mention.sentence_around()
    return bool(_GOES_ELSEWHERE.search(mention.passage.text[: mention.match.end()] + after))


def _may_be_ours(mention: Mention, name: str) -> bool:
    """A skill's `npm run lint` may be meant for any project. A name of two words is this project's own."""
    return not is_skill(mention.memory) or not name.isalnum()


def _is_surely_ours(mention: Mention) -> bool:
    """Tell whether a command is meant for this repository, though its history does not have it."""
    if not is_instruction(mention.memory) or _NOT_A_NAME.fullmatch(mention.match["name"]):
        return False
    _, after = mention.sentence_around()
    if mention.is_in_code_block and re.match(r"(?: [a-z]+){3}", after):  # it is a sentence
        return False
    return not _MAY_GO_ELSEWHERE.search(mention.passage.text, 0, mention.match.start())
