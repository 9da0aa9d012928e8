"""A commit's files give the same answers as the same files on disk."""

from memtui.store.disk import DiskFiles
from memtui.store.git.repository import Git


def test_a_link_that_leaves_the_store_is_known_as_one(native, tmp_path):
    native.write("rules.md", "Fire slowly.\n")
    (native.root / "inside.md").symlink_to("rules.md")
    (native.root / "outside.md").symlink_to("../rules.md")
    (native.root / "shared").symlink_to(tmp_path)
    native.commit_all()
    git = Git(native.root)
    paths = ["rules.md", "inside.md", "outside.md", "shared/rules.md"]
    for files in (DiskFiles(native.root), git.files_at(git.resolve("HEAD"))):
        assert list(filter(files.is_link_to_outside, paths)) == ["outside.md", "shared/rules.md"]
