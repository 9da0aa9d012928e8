"""The habits of one folder of records, which a change should follow."""

from collections import Counter
from collections.abc import Sequence

from memtui.layouts.adr.record import AdrFile, Style, status_word
from memtui.text.regex import Regex

# "✅ Accepted" at the start of "✅ Accepted on Monday"
_START_OF_STATUS = Regex(r"(?:[^\w\s*\[(-]+ *)?[A-Za-z]+")
# "superseded by DR-0042", with no link
_CITED_BY_NUMBER = Regex(r"(?i:super[sc]eded by) (?P<prefix>A?DR[- ]?)(?P<number>\d+)")


class Conventions:
    def __init__(self, records: Sequence[AdrFile]) -> None:
        self._records = records

    def status(self, word: str) -> str:
        """Return a status as the folder most often writes it, such as "✅ Accepted" for "accepted"."""
        starts = [_START_OF_STATUS.match(record.status.lstrip("-* ")) for record in self._records]
        written = [start[0] for start in starts if start]
        same = Counter(status for status in written if status_word(status) == word)
        if same:
            return same.most_common(1)[0][0]
        is_capitalised = bool(written) and not any(status.islower() for status in written)
        return word.capitalize() if is_capitalised else word

    def writes_supercede(self, record: AdrFile) -> bool:
        """Tell whether to write "supercede" with a c. adr-tools does, unless the records only have an s."""
        if record.style is not Style.SECTION:
            return False
        if any("uperced" in other.content for other in self._records):
            return True
        return not any(
            "Superseded by" in other.content or status_word(other.status) == "superseded"
            for other in self._records
        )

    def short_name(self, number: int) -> str:
        """Return a name such as "DR-0042" if the folder cites a successor so, or "" if it uses links."""
        retired = [record for record in self._records if record.successors]
        cited = [_CITED_BY_NUMBER.match(record.status) for record in retired]
        newest = cited[-1] if cited else None
        if not newest or any("](" in record.status for record in retired):
            return ""
        return newest["prefix"] + str(number).zfill(len(newest["number"]))
