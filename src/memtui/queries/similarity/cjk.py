"""Read a Japanese or Chinese sentence. With no spaces to cut at, its text is compared in whole runs."""

from typing import NamedTuple

from memtui.text.regex import Regex
from memtui.text.terms import Term, TermKind, terms_of

_RUN = Regex(r"([\u3040-\u9fff]+)")
_KANA = Regex(r"[\u3040-\u30ff]")
_FEWEST_CHARACTERS = 4
# A question, a report of the past, or an exception
_NO_CLAIM = Regex(r"(?:[?？たかだ吗呢]|済み?)$|了|以外|除|ただし|例外")
_SETS_VALUE = Regex(
    r"最[大多小少]|[上下]限|以[内下上]|タイムアウト|ポート|バージョン|インデント|デフォルト|使[用うい]"
    r"|超时|端口|版本|缩进|默认"
)
_JAPANESE_BAN = Regex(
    r"(?:する)?(?:こと|の)?[はを]?(?:禁止|厳禁)(?:する|です|とする)?$"
    r"|[しわかがさたまばらきちみびりい]?(?:ない(?:で(?:ください|下さい)?|こと)?|ません)$"
    r"|[しっいん]?[てで]は(?:いけ|な[らり])(?:ない|ません)$"
)
_JAPANESE_DUTY = Regex(r"[しわかがさたまばら]?なければ(?:な[らり]|いけ)(?:ない|ません)$")
_JAPANESE_ORDER = Regex(
    r"(?:(?:する|[うくぐすつむぶる])(?:こと)?|[しきちみびりい]?ます|です|[しっいん]?[てで](?:ください|下さい))$"
)
_JAPANESE_FILLER = Regex(r"必ず|常に|絶対に?|決して|[をのは]")
_CHINESE_BAN = Regex(r"不要|不得|不能|不可以|不允许|不准|不应该?|禁止|严禁|切勿|请勿|绝不|不(?=使用|支持)")
_CHINESE_FILLER = Regex(r"必须|务必|始终|总是|永远|一律|一定要|应该|可以|允许|^请")


class CjkSentence(NamedTuple):
    terms: list[Term]
    """Empty if it claims nothing."""
    is_negated: bool
    sets_value: bool


def read_cjk(text: str) -> CjkSentence | None:
    """Return None if the sentence is mostly in another script."""
    if text.isascii():
        return None
    characters = sum(map(len, _RUN.findall(text)))
    if characters < max(_FEWEST_CHARACTERS, len(text.split())):
        return None
    text = text.rstrip("。！")
    if _NO_CLAIM.search(text):
        return CjkSentence([], is_negated=False, sets_value=False)
    core, is_negated = _japanese_core(text) if _KANA.search(text) else _chinese_core(text)
    return CjkSentence(_terms_in(core), is_negated, sets_value=bool(_SETS_VALUE.search(text)))


def _japanese_core(text: str) -> tuple[str, bool]:
    """Return a sentence without the ending that says how strict it is, and whether that ending forbids."""
    core, bans = _JAPANESE_BAN.subn("", _JAPANESE_DUTY.sub("", text))
    if not bans:
        core = _JAPANESE_ORDER.sub("", core)
    return _JAPANESE_FILLER.sub("", core), bool(bans)


def _chinese_core(text: str) -> tuple[str, bool]:
    core, bans = _CHINESE_BAN.subn("", text)
    return _CHINESE_FILLER.sub("", core), bans % 2 == 1


def _terms_in(core: str) -> list[Term]:
    """Each run has its position in its stem, since the order of the runs says what is done to what."""
    terms = []
    for position, part in enumerate(_RUN.split(core)):
        if position % 2:
            terms.append(Term(part, f"{position} {part}", TermKind.WORD))
        else:
            terms += [term for term in terms_of(part.replace("`", "")) if term.stem]
    return terms
