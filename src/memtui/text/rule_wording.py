"""Tell from one sentence's words whether it instructs. `rules.py` adds where the sentence stands."""

from functools import lru_cache

from memtui.text.imperatives import ADVICE_VERB, VERBS, is_advice, is_command, is_plain_command
from memtui.text.regex import Regex

_CODE_WORD = "‹code›"
_CODE_OR_LINK = Regex(r"`[^`]*`|\[\[[^\[\]]*\]\]|https?://\S+")
_MARKUP = Regex(r"(?<=\])\([^()\s]*\)|\[[ xX]\]|[*\[\]]|(?<!\w)_+|_+(?!\w)")
# Bullets, numbers, emoji and quotation marks before the first word
_DECORATION = Regex(r"^(?:[^\w‹]|\d+[.)] )+")
# The end of a label or of a clause
_CLAUSE_END = Regex(r"(: |; |[.!] | [-–] | ?— ?| ?→ ?| [-=]> | \(| ?\| ?)")
# In "after a frost (or hail), check the buds", it must not part the condition from its main clause.
_ASIDE_IN_CONDITION = Regex(r" \(([^()]*)\),")
_CONDITION = Regex(
    r"(?:if|when|whenever|before|after|once|unless|until|while|where|for|in|on|to|at|during|as|with)\b"
)

_NEVER_FIRST = Regex(r"(?:(?:please|so|and|but|then) )?(?:never|always|do not|don't|must)(?![\w-])")
_NEVER_AND_NEXT_WORD = Regex(r"(?:never|always|do not|don't)\b(?: ever)? ?([a-z]*)")
_BEFORE_A_COMMAND = (", ", " and ", " but ", " so ", " to ", "please ")
_READERS = ("we ", "you ", "agents ")
_STORY_WORD = Regex(r"never|always|must|should")
_STORY = Regex(
    r"\b(?:had|was|were|has|have|did|would|could|'d|'ve) (?:\w+ly |also |almost |not )?(?:never|always)\b"
    r"|\b(?:never|always) (?:\w+ly )?(?:\w+[^e\W]ed|been|ran|saw|got|had|was|were|did|made|took|came|went|"
    r"found|knew|left|sent|wrote|built)\b"
    r"|\b(?:never|always|must|should)-\w+|\w-(?:never|always)\b"
    r"|\b(?:must|should)(?: not| never|n't)? have (?:been|\w+ed)\b"
    r"|\b(?:as|than) (?:it|they) (?:should|must)\b"
    r"|\bshould (?:now|fix|help|work|improve|be (?:fine|enough|ok))\b"
)
# A present state, which is no story: "secrets are never logged"
_STANDING_BAN = Regex(r"\b(?:is|are|be) (?:never|always) \w+ed\b")
_OBLIGATION = Regex(
    r"[ (](?:must|mustn't|shall|should|shouldn't|make sure|be sure to|be careful|may not|may only|"
    r"under no circumstances|from now on|going forward|(?:you|agents?) (?:need|have) to|"
    r"(?:is|are|remains?) (?:strictly )?(?:forbidden|prohibited|banned|mandatory|non-negotiable|"
    r"off[- ]limits|not (?:allowed|permitted)))\b"
)
_POLICY_WORD = Regex(
    r"\b(?:never|always|do not|don't|you can(?:not|'t)|required?s?|forbidden|prohibited|banned|mandatory|"
    r"allowed|permitted|prefer(?:s|red)?|avoid|needs?|approves?|ha(?:ve|s) to|you may|we use|"
    r"go(?:es)? (?:in|into|through|under)|belongs? (?:in|to|under)|not acceptable)\b"
    r"|(?:^|[:;—] )no (?!longer)|(?:^|[:;] )only |(?<!-)\bonly(?:[.!]?$|[,;:]| [—–(-])"
    r"|(?:^|[:;] )(?:max(?:imum)?\.?|min(?:imum)?\.?|at most|at least|no more than) (?:of )?\d"
)
_JAPANESE_OR_CHINESE = Regex(
    r"必ず|決して|絶対に|禁止|必須|厳禁|[てで]は(?:いけ|なら|なり)|なければ(?:なら|なり|いけ)|ないで(?:くだ|下)さい"
    r"|(?:する|ない|使う|書く)こと。?$|べき"
    r"|必须|不要(?![なだでにと])|不得|严禁|嚴禁|务必|務必|切勿|请勿|請勿|绝不|始终|不允许|不准"
)
_GERMAN_FRENCH_OR_SPANISH = Regex(
    r" (?:niemals|nie|immer|muss|müssen|musst|(?:darf|dürfen) (?:nicht|kein\w*)|verboten"
    r"|jamais|toujours|doit|doivent|il faut|ne pas|interdite?s?|obligatoire"
    r"|nunca|jamás|siempre|debe[ns]?|prohibid[oa]s?|obligatori[oa])\b"
)
_RULE_LABEL = Regex(
    r"(?:\w+ ){0,2}(?:rule|directive|principle|policy|constraint|convention|guardrail|invariant)(?: \d+)?: \S"
    r"|(?:how to apply|do|don't|avoid|required|forbidden|lesson): \S"
)
# After one of these labels, a note speaks as a policy does: "Takeaway: check the oil first"
_ADVICE_LABEL = Regex(
    r"(?:(?:key )?(?:pattern|takeaway|lesson|learning)s?(?: learned| to remember)?|best practice|guideline|"
    r"(?:in |for (?:the )?)?future|next time): "
)
_POLICY_LABEL = Regex(r"(?:important|critical|warning|caution): \S")


@lru_cache(maxsize=2**12)
def plain_words(text: str) -> str:
    """Return a text in lower case, with no markup, and with one stand-in word for each piece of code."""
    text = _MARKUP.sub("", _CODE_OR_LINK.sub(_CODE_WORD, text))
    return _DECORATION.sub("", " ".join(text.replace("’", "'").replace("\u2011", "-").lower().split()))


def instructs(words: str, *, is_policy: bool) -> bool:
    """Say whether a sentence, as `plain_words` gives it, tells its reader what to do.

    A policy file is there to instruct, so less is enough in one.
    """
    if _RULE_LABEL.match(words) or _instructs_in_another_language(words):
        return True
    without_story = _without_story(words)
    if _OBLIGATION.search(f" {without_story}"):
        return True
    if not is_policy:
        label = _ADVICE_LABEL.match(words)
        if label and instructs(words[label.end() :], is_policy=True):
            return True
        return _forbids(without_story) or _has_advice(words)
    if _POLICY_WORD.search(without_story) or _POLICY_LABEL.match(words) or _STANDING_BAN.search(words):
        return True
    return _has_command(words)


def has_ban(words: str) -> bool:
    """Say whether a clause or a table cell starts with "never", "always", "must" or "do not"."""
    return any(_NEVER_FIRST.match(clause) for clause in _clauses(_without_story(words)))


def _instructs_in_another_language(words: str) -> bool:
    return bool(_JAPANESE_OR_CHINESE.search(words) or _GERMAN_FRENCH_OR_SPANISH.search(f" {words}"))


def _without_story(words: str) -> str:
    """Remove each "never", "always", "must" and "should" that only tells what happened."""
    if not _STORY_WORD.search(words):  # most sentences have none, and this search is the quicker one
        return words
    return _STORY.sub("…", words)


def _forbids(words: str) -> bool:
    """Tell "so never push" from "the hook never pushes" and "the tests do not cover it"."""
    matches = list(_NEVER_AND_NEXT_WORD.finditer(words))
    for match in matches:
        if words.endswith(_READERS, 0, match.start()) or words.startswith(
            f"never {_CODE_WORD}", match.start()
        ):
            return True
        if match[1] in VERBS and words.endswith(_BEFORE_A_COMMAND, 0, match.start()):
            return True
    return bool(matches) and has_ban(words)


def _has_advice(words: str) -> bool:
    return bool(ADVICE_VERB.search(words)) and any(map(is_advice, _clauses(words)))


def _clauses(words: str) -> list[str]:
    clauses = []
    for part in _CLAUSE_END.split(_ASIDE_IN_CONDITION.sub(",", words))[::2]:
        clauses.extend(_with_main_clauses(_DECORATION.sub("", part)))
    for aside in _ASIDE_IN_CONDITION.findall(words):
        clauses += _clauses(aside)
    return clauses


def _with_main_clauses(clause: str) -> list[str]:
    """Return a clause, and what may be its main clause: "if it fails, [stop]", "it is slow, [so wait]"."""
    later = clause.split(", ")[1:]
    if _CONDITION.match(clause):
        return [clause, *later]
    return [clause, *(part for part in later if part.startswith(("so ", "then ")))]


def _has_command(words: str) -> bool:
    first, *rest = _CLAUSE_END.split(words)
    # In "Test setup: ..." the first words are a name. After "`make`: " comes what the command does.
    is_label = bool(rest) and len(first.split()) <= 3
    if is_label and first.endswith(_CODE_WORD) and not is_command(first):
        return _has_advice(words)
    clauses = _clauses(words)
    if is_label and _CODE_WORD not in first:
        return is_plain_command(first) or any(map(is_command, clauses[1:]))
    return any(map(is_command, clauses))
