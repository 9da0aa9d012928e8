"""Recognize an English command by how it starts: "Run the tests", but not "Run times are long"."""

from memtui.text.regex import Regex

# Verbs that give a command wherever they start a clause, even in a report
_ADVICE = """
    ask avoid beware ensure keep prefer refrain remember treat use verify
"""
_PLAIN_VERBS = """
    accept acknowledge adapt add adhere adjust adopt allow analyze announce append apply approve assert
    assign assume attach be begin bring bump calculate choose cite clarify collect combine communicate
    compare compile configure confirm consider consult continue convert create declare define delegate
    delete describe determine disable discuss do edit emit enable encrypt enforce escalate examine exclude
    explain explore expose extend extract favor favour fetch find finish follow generate get give go
    identify ignore implement include inform initialize inject insert inspect install investigate invoke
    isolate justify learn leave let maintain make mention migrate minimize modify notify obey omit organize
    persist pick prepare preserve prevent prioritize proceed propose protect prove provide publish put read
    rebase rebuild recover redact reduce refactor refer refuse regenerate reject rely remove rename replace
    reproduce require rerun resolve respect respond restart restore restrict reuse revert rewrite rotate
    sanitize save say send separate simplify skip speak specify squash stay stick stop submit suggest
    summarize take tell think translate try understand validate wait warn wrap write
"""
# Verbs that are as often nouns or adjectives: "Build tools", "Test results"
_ALSO_NOUNS = """
    abort access act address aim alert annotate answer archive audit back batch benchmark block branch break
    build bundle cache call cancel cap capture catch change check checkout clean clear clone close comment
    commit complete copy count cover cut debug default defer deploy design dispose document download draft
    drop end escape exit expect export fail fall file filter fix flag focus fold force format gate
    group guard handle hide hold import indent label launch lead limit link lint list load lock log look map
    mark match measure merge mirror mock monitor mount move name open order pair parse pass paste patch
    pause pin ping place plan point poll pool post prefix present print profile pull push query quote raise
    reach record refresh register release render repeat reply report request reset retry return
    review route run scan schedule scope search seed select serve set share ship show sign sort split stage
    stagger start state store stream strip structure stub surface switch sync tag target test throw toggle
    touch trace track trigger trim trust turn type update upgrade upload watch work
"""
_ADVICE_VERBS = frozenset(_ADVICE.split())
ADVICE_VERB = Regex("|".join(_ADVICE.split()))
_NOUN_VERBS = frozenset(_ALSO_NOUNS.split())
PLAIN_VERBS = _ADVICE_VERBS | frozenset(_PLAIN_VERBS.split())
VERBS = PLAIN_VERBS | _NOUN_VERBS

_OBJECT = r"(?:the|an?|your|every|each|all|any|it|them|its|their)\b"
# These may stand before "the" too, and are no verbs.
_OTHER_WORDS = """
    about above across after against all along also although among and around at because before behind below
    between beyond both but by despite either else even for from given half here how however if in inside
    into just like maybe neither nor not note now of off on once only or otherwise outside over per rather
    see since so still than that then there though through to today toward under unlike until upon via what
    when whenever where whether which while who why with within without yet
"""
_NOT_VERBS = frozenset(_OTHER_WORDS.split())
_INFLECTED = Regex(r"(?:[^s]s|ed|ing|ly)$")

# "Please first re-run": the words before the verb, the verb, and the rest
_START = Regex(
    r"(?:(?:please|first|then|also|just|only|now|next|finally|instead|otherwise|and|so|but|\w{3,}ly),? ){0,3}"
    r"(?:re-|double-)?(?P<verb>[a-z]+)(?P<rest>$|[ ,.!/].*)"
)
_STARTS_WITH_OBJECT = Regex(rf" {_OBJECT}")
# What follows a noun: "Test [files are] slow", "Use [of] mocks", "Build [failed]"
_AFTER_NOUN = Regex(
    r" (?:of|\w{3,}ed(?:$|[.,]| (?:in|on|at|with|by|to)\b))(?!\w)"
    rf"|(?: (?!{_OBJECT}|(?:that|what|which|if|when|whether|how|why|there|sure|you|they)\b)[^ ,]+){{0,3}}?"
    r" (?:is|are|was|were|has|have|had|can|will|lives?)\b"
)


def is_command(clause: str) -> bool:
    """Say whether a lower-case clause starts with a verb in the imperative."""
    start = _START.match(clause)
    if not start:
        return False
    verb, rest = start["verb"], start["rest"]
    if verb in _NOUN_VERBS and not rest.strip(" ."):
        return False
    if verb in VERBS:
        return not _AFTER_NOUN.match(rest)
    # No list has every verb, but "Memoize the result" shows one by its object.
    could_be_verb = verb not in _NOT_VERBS and not _INFLECTED.search(verb)
    return could_be_verb and bool(_STARTS_WITH_OBJECT.match(rest))


def is_plain_command(clause: str) -> bool:
    """Say whether it is a command that cannot be read as a name, as "Test setup" can."""
    start = _START.match(clause)
    if not start or not is_command(clause):
        return False
    return start["verb"] not in _NOUN_VERBS or bool(_STARTS_WITH_OBJECT.match(start["rest"]))


def is_advice(clause: str) -> bool:
    """Say whether it is a command such as "prefer" or "avoid", which no report uses to list work."""
    start = _START.match(clause)
    if not start or start["verb"] not in _ADVICE_VERBS:
        return False
    # "Verify pending" is a status.
    return start["rest"].strip(" .") not in ("", "pending") and is_command(clause)
