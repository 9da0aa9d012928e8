"""A store's files as one commit has them."""

import io
import os
import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from memtui.model.listing import paths_below
from memtui.model.machine import is_outside
from memtui.model.project_files import Listing, ProjectFiles
from memtui.store.git.command import OFFLINE, GitCommand, parse_tree
from memtui.text.content import Text

LINK_MODE = "120000"
_MOST_LINKS = 8


class Blobs:
    """The texts of a repository's files, by their hashes. Each is read from git only once."""

    def __init__(self, git: GitCommand) -> None:
        self._git = git
        self._texts: dict[str, Text] = {}

    def text(self, blob: str) -> Text | None:
        self.fetch([blob])
        return self._texts.get(blob)

    def texts(self, blobs: Collection[str]) -> dict[str, Text]:
        """Return the blobs that this clone has. A partial clone does not download the others."""
        self.fetch(blobs, OFFLINE)
        return {blob: self._texts[blob] for blob in blobs if blob in self._texts}

    def fetch(self, blobs: Iterable[str], env: Mapping[str, str] = {}) -> None:
        """Read many blobs with one call to git."""
        wanted = {blob for blob in blobs if blob not in self._texts}
        if not wanted:
            return
        result = self._git.run("cat-file", "--batch", stdin="".join(blob + "\n" for blob in wanted), env=env)
        output = io.BytesIO(os.fsencode(result.output))
        # Each answer is a line "HASH TYPE SIZE", then the content and a newline.
        for header in output:
            blob, *details = header.decode().split()
            if len(details) == 2:  # otherwise it is missing, as in a partial clone
                self._texts[blob] = Text.decode(output.read(int(details[1])))
                output.readline()


class TreeFiles:
    """The `Files` of one commit."""

    def __init__(self, listing: str, blobs: Blobs) -> None:
        """Read `listing`, which `git ls-tree -r -z` printed."""
        self._blobs = blobs
        self._hashes: dict[str, str] = {}
        self._links: set[str] = set()
        for path, mode, kind, sha in parse_tree(listing):
            if kind == "blob":
                self._hashes[path] = sha
            if mode == LINK_MODE:
                self._links.add(path)
        self._paths = sorted(self._hashes)

    def read(self, path: str) -> Text | None:
        real = self.real(path)
        return None if real in self._links else self._text(real)

    def read_many(self, paths: Iterable[str]) -> dict[str, Text | None]:
        """Read files with one call to git, and download none. One that a partial clone lacks is left out."""
        blobs = {path: self._hashes.get(self.real(path), "") for path in paths}
        texts = self._blobs.texts({blob for blob in blobs.values() if blob})
        return {path: texts.get(blob) for path, blob in blobs.items() if not blob or blob in texts}

    def walk(self, folder: str) -> Sequence[str]:
        paths = sorted(self._files_below(folder, above=()))
        # The Markdown files are about to be read, so get them all in one call.
        markdown = [self.real(path) for path in paths if path.endswith((".md", ".mdc"))]
        self._blobs.fetch(self._hashes[path] for path in markdown if path in self._hashes)
        return paths

    def _files_below(self, folder: str, above: Sequence[str]) -> Iterator[str]:
        """Yield a folder's files, also through links. `above` has the folders that led here."""
        real_folder = self.real(folder)
        if real_folder in above:
            return
        for real_path in self._below(real_folder):
            path = folder + real_path.removeprefix(real_folder)
            if real_path in self._links and self._below(self.real(real_path)):
                yield from self._files_below(path, (*above, real_folder))
            else:
                yield path

    def exists(self, path: str) -> bool:
        real = self.real(path)
        return real in self._hashes or bool(self._below(real))

    def real(self, path: str) -> str:
        real = self._follow_links(path)
        return path if real.startswith(("/", "../")) else real

    def is_link_to_outside(self, path: str) -> bool:
        return not is_outside(path) and self._follow_links(path).startswith(("/", "../"))

    def _follow_links(self, path: str) -> str:
        if not self._links:
            return path
        for _ in range(_MOST_LINKS):
            names = accumulate(path.split("/"), posixpath.join)
            link = next((name for name in names if name in self._links), None)
            target = self._text(link) if link else None
            if not link or not target:
                break
            folder = posixpath.join(posixpath.dirname(link), target.content)
            path = posixpath.normpath(folder + path.removeprefix(link))
        return path

    def other_names(self, path: str) -> int:
        return 0

    def is_writable(self, path: str) -> bool:
        return False

    def project(self) -> ProjectFiles:
        return ProjectFiles(self._listing, self.exists)

    @cached_property
    def _listing(self) -> Listing:
        return Listing(self._paths)

    def skipped(self) -> Mapping[str, str]:
        return {}

    def _text(self, path: str) -> Text | None:
        if path not in self._hashes:
            return None
        return self._blobs.text(self._hashes[path])

    def _below(self, folder: str) -> Sequence[str]:
        return paths_below(folder, self._paths) if folder else self._paths
