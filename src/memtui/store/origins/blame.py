"""Find the commit of each line.

Git is asked only about a file as it is committed, and the answer is cached. The text that memtui has
read is then matched to that, so an edit that is not committed costs no new `git blame`.
"""

import os
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from memtui.frozen import frozen
from memtui.model.origins import Blame, Origin
from memtui.store.cache import files as cache_files
from memtui.store.cache.values import recall_value, save_value
from memtui.store.origins.checkout import Checkout, group_by_checkout
from memtui.text.content import Text, split_lines
from memtui.text.regex import Regex

# -w looks past whitespace, and -M follows lines that were moved.
_BLAME = ("blame", "--incremental", "--no-textconv", "--no-ignore-revs-file", "-w", "-M")
# A run of lines: its commit, its first line there, its first line now, and its length
_RUN = Regex(r"^([0-9a-f]{40,}) \d+ (\d+) (\d+)$", re.MULTILINE)
_UNREADABLE = "git cannot read every version of this file, as in a partial clone"


@frozen
class _CommittedLines:
    head: str
    """The commit from which git looked back."""
    checksums: list[int]
    """One for each line. The cache holds no text."""
    origins: list[Origin]
    positions: list[int]
    """For each line, where its origin is in `origins`."""


def blame(root: Path, texts: Mapping[str, str]) -> Iterator[tuple[str, Blame]]:
    """Yield each text's path with the origins of its lines. A file that git lacks is left out."""
    for checkout, names in group_by_checkout(root, texts):
        blobs = checkout.blobs(names.values())
        for path, name in names.items():
            if name not in blobs:
                continue
            committed = _recall_or_ask(root, checkout, name, blobs[name])
            if committed:
                yield path, Blame(_match_lines(committed, texts[path]))
            else:
                yield path, _untraced(checkout, name, blobs[name], texts[path])


def _untraced(checkout: Checkout, path: str, blob: str, text: str) -> Blame:
    """Say what is known without blame: no committed line is newer than the file's last commit."""
    origin = checkout.latest_possible_origin(path)
    if not origin:
        return Blame(problem=_UNREADABLE)
    checksums = _checksums_of_blob(checkout, blob)
    committed = _CommittedLines(checkout.head, checksums, [origin], positions=[0] * len(checksums))
    return Blame(_match_lines(committed, text), problem=_UNREADABLE)


def _recall_or_ask(root: Path, checkout: Checkout, path: str, blob: str) -> _CommittedLines | None:
    cache_name = "blame-" + cache_files.key_digest((checkout.top, path)).hex()[:24]
    key = (blob, checkout.cut_off_commits, checkout.ignored_commits)
    cached = recall_value(root, cache_name, key, _CommittedLines)
    # After a rebase, the same text has other commits.
    if cached and checkout.has_in_history(cached.head):
        return cached
    committed = _ask_git(checkout, path, blob)
    if committed:
        save_value(root, cache_name, key, committed)
    return committed


def _ask_git(checkout: Checkout, path: str, blob: str) -> _CommittedLines | None:
    # Git refuses to skip a commit that this clone does not have.
    ignored = [f"--ignore-rev={sha}" for sha in checkout.ignored_commits if checkout.has_in_history(sha)]
    arguments = (*ignored, checkout.head, "--", path)
    # -C follows lines from other files, which a clone that left out large files may lack.
    result = checkout.run(*_BLAME, "-C", *arguments)
    if result.status:
        result = checkout.run(*_BLAME, *arguments)
    if result.status:
        return None
    sha_by_line = {}
    for sha, first, count in _RUN.findall(result.output):
        sha_by_line.update(dict.fromkeys(range(int(first), int(first) + int(count)), sha))
    checksums = _checksums_of_blob(checkout, blob)
    hashes = [sha_by_line.get(number, "") for number in range(1, len(checksums) + 1)]
    origins = checkout.origins(set(sha_by_line.values()))
    positions = {sha: position for position, sha in enumerate(origins)}
    if not positions.keys() >= set(hashes):
        return None
    return _CommittedLines(
        checkout.head, checksums, list(origins.values()), [positions[sha] for sha in hashes]
    )


def _checksums_of_blob(checkout: Checkout, blob: str) -> list[int]:
    content = os.fsencode(checkout.run("cat-file", "blob", blob).output)
    return _checksums(Text.decode(content).content)


def _checksums(content: str) -> list[int]:
    """Return a number for each line, which does not depend on its whitespace."""
    lines = ("".join(line.split()) for line in split_lines(content))
    return [zlib.crc32(line.encode("utf-8", "surrogatepass")) for line in lines]


def _match_lines(committed: _CommittedLines, content: str) -> Sequence[Origin | None]:
    origins = [committed.origins[position] for position in committed.positions]
    checksums = _checksums(content)
    if checksums == committed.checksums:
        return origins
    # A line that was moved keeps its origin. For a line that is there twice, its place decides.
    by_checksum = dict(zip(committed.checksums, origins, strict=True))
    matched = [by_checksum.get(checksum) for checksum in checksums]
    for old, new, size in SequenceMatcher(None, committed.checksums, checksums).get_matching_blocks():
        matched[new : new + size] = origins[old : old + size]
    return matched
