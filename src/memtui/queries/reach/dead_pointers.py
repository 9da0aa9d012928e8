"""Tell a pointer that has outlived its file. It reads like a rule, but there is nothing left to obey."""

from memtui.model.snapshot import Snapshot
from memtui.queries.reach.routes import reach_of
from memtui.text.links import resolve_link
from memtui.text.mentions import Form, Mention
from memtui.text.read_pointers import pointed_names


def is_dead_pointer(snapshot: Snapshot, path: str, sentence: str) -> bool:
    """Tell whether a sentence from the file `path` only says when to read a file that the store lacks."""
    names = pointed_names(sentence.rstrip("."))
    if not names:
        return False
    paths = (resolve_link(names[0], path), resolve_link(names[0], ""))
    if any(map(snapshot.context.files.exists, paths)):
        return False
    return not reach_of(snapshot).graph.leads_somewhere(Mention(Form.NAME, names[0], paths))
