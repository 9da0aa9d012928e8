"""Find the commands, paths and web addresses that a passage mentions."""

from collections.abc import Iterator

from memtui.text.blocks.tree import CODE_KINDS, Kind
from memtui.text.display import one_line
from memtui.text.passages import Passage
from memtui.text.regex import Regex

URL = Regex(r"https?://[^\s<>()\[\]`\"'*|]*[^\s<>()\[\]`\"'*|.,;:!?]")
_CODE_SPAN = Regex(r"`([^`]+)`")
_SHELL_FENCE = Regex(r"[\s>]*[`~]{3,} *(?:(?:ba|z|fi)?sh|shell|powershell|pwsh|bat|cmd)\b")
_PLAIN_FENCE = Regex(r"[\s>]*[`~]{3,} *(?:console|text)?\s*\n")
_PROMPT_OR_COMMENT = Regex(r"^[$>] |\s+# .*")
# "make test" or "CI=1 ./run --all", but not "x = 1" or "const y"
_PROGRAM_AND_ARGUMENT = Regex(
    r"(?:[A-Z_]+=\S* )*(?!(?:const|let|var|def|fn|class|new|return|import|from|if|for|await|async|as|pub)\b)"
    r"/?[a-z.~][\w./-]*(?<!/) (?![=+*/<>|&!?:-]+ )[\w\"'$<./~@*-]"
)
_FLAG_OR_TOOL = Regex(r"--[a-z][\w-]*(?:[= ].*)?$|(?:make|pytest|tox|nox|mypy|ruff|eslint|tsc|gofmt)$")
_EXTENSION = (
    r"(?:mdx?|txt|py|[cm]?[jt]sx?|jsonl?|ya?ml|toml|ini|cfg|conf|lock|sh|ps1|rs|go|rb|java|kt|swift|c|cc|cpp|"
    r"h|cs|php|lua|sql|html|s?css|xml|csv|env|tf)"
)
_WORD = Regex(r"[\w.~/\\*{}<>@$-]+")
_PATH = Regex(
    rf"(?!(?:Node|Next|Vue|Three)\.js$).*[\w*}}>]\.{_EXTENSION}"
    r"|(?:~|\.{1,2})?/[\w.].*/.*|(?:~|\.{1,2})/.+|\.[a-z][\w-]+/.*|[a-z][\w.-]+/(?:.+/)?"
    r"|\.(?:env|gitignore)(?:\.\w+)?|Makefile|Dockerfile"
)


def commands_in(passage: Passage) -> Iterator[str]:
    """Yield the commands in its code spans, or its lines of shell if it is a code block."""
    if passage.kind not in CODE_KINDS:
        spans = (one_line(span).removeprefix("$ ") for span in _CODE_SPAN.findall(passage.text))
        yield from filter(_is_command, spans)
        return
    is_shell = bool(_SHELL_FENCE.match(passage.text))
    if not is_shell and passage.kind is Kind.FENCE and not _PLAIN_FENCE.match(passage.text):
        return
    code = "\n".join(sentence.text for sentence in passage.sentences).replace("\\\n", " ")
    for line in code.split("\n"):
        command = one_line(_PROMPT_OR_COMMENT.sub("", line))
        if _is_command(command) or (is_shell and command[:1].isalpha()):
            yield command


def _is_command(code: str) -> bool:
    return bool(_PROGRAM_AND_ARGUMENT.match(code) or _FLAG_OR_TOOL.match(code))


def paths_in(text: str) -> Iterator[str]:
    """Yield the names of files and folders. "and/or" is none, but any name with a slash in code is."""
    code_spans = set(_CODE_SPAN.findall(text))
    for word in _WORD.findall(text):
        path = word if word in code_spans else word.strip("*").rstrip(".")
        if _PATH.fullmatch(path) or (path in code_spans and "/" in path.strip("/")):
            yield path
