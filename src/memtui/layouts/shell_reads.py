"""Tell which notes a shell command in a transcript reads. Nothing is run."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from memtui.model.machine import is_outside
from memtui.model.transcripts import Access, Touch
from memtui.text.regex import Regex

_PRINTERS = ("cat", "sed", "head", "tail", "nl", "less", "more", "bat")
_WORTH_PARSING = Regex(r"\.md|\.markdown|\.txt|rules|memtui", re.IGNORECASE)
_LONGEST_COMMAND = 4000
# sed's "-i", "-Ei.bak" or "--in-place"
_IN_PLACE = Regex(r"-[a-zA-Z]*i|--in-place")
_HOME = Regex(r"^(?:~|\$HOME|\$\{HOME\})(?=/|$)")
_SEPARATORS = "();|&\n"


def absolute_path(path: str, folder: str, home: str) -> str:
    """Return a path that an agent wrote while it worked in `folder`, as an absolute one with `/`."""
    path = _HOME.sub(lambda _: home, path).replace("\\", "/")
    if not is_outside(path):
        path = posixpath.join(folder.replace("\\", "/"), path)
    return posixpath.normpath(path)


def touches_of_command(command: str, folder: str, home: str) -> Iterator[Touch]:
    """Yield the files that a command prints, and the memories that it asks memtui for.

    A search is no reading, and neither is a glob: the agent did not choose that note.
    """
    if not _WORTH_PARSING.search(command):
        return
    for program, *arguments in _simple_commands(command):
        program = posixpath.basename(program)
        operands = [word for word in _before_output(arguments) if not word.startswith("-")]
        if program == "cd":
            folder = absolute_path(operands[0] if operands else "~", folder, home)
        elif program == "memtui" and len(operands) > 1 and operands[0] == "show":
            yield Access.SHOWN, operands[1]
        elif program in _PRINTERS:
            is_edit = program == "sed" and any(map(_IN_PLACE.match, arguments))
            for operand in operands:
                yield Access.EDITED if is_edit else Access.OPENED, absolute_path(operand, folder, home)


def _simple_commands(command: str) -> list[list[str]]:
    """Split a command line into the words of each command. What follows `<<` may be a file's text."""
    command = command[:_LONGEST_COMMAND].partition("<<")[0].replace("\\\n", " ")
    lexer = shlex.shlex(command, posix=True, punctuation_chars=_SEPARATORS + "<>")
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""  # it would take the line end with the comment, and so join two commands
    try:
        words = list(lexer)
    except ValueError:  # a quote is not closed
        return []
    commands: list[list[str]] = [[]]
    for word in words:
        if word.strip(_SEPARATORS):
            commands[-1].append(word)
        else:
            commands.append([])
    return [words for words in commands if words]


def _before_output(arguments: list[str]) -> Iterator[str]:
    """Yield the arguments up to the first `>` or comment."""
    for word in arguments:
        if ">" in word or word.startswith("#"):
            return
        yield word
