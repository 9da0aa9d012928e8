"""The known layouts, and the Snapshot that they make of a store."""

from memtui.layouts.adr.layout import AdrLayout
from memtui.layouts.claude.layout import ClaudeLayout
from memtui.layouts.cline import ClineLayout
from memtui.layouts.codex import CodexLayout
from memtui.layouts.cursor import CursorLayout
from memtui.layouts.git_notes import NotesLayout
from memtui.layouts.globs import GlobLayout
from memtui.layouts.native.layout import NativeLayout
from memtui.layouts.openclaw import OpenClawLayout
from memtui.layouts.protocol import Layout
from memtui.layouts.squad.layout import SquadLayout
from memtui.layouts.tiered import TieredLayout
from memtui.model.snapshot import StoreContext

# A file that two claim is the earlier one's. Native comes last: it takes what the others have no place for.
LAYOUTS: tuple[type[Layout], ...] = (
    NotesLayout,
    GlobLayout,
    SquadLayout,
    TieredLayout,
    OpenClawLayout,
    AdrLayout,
    CodexLayout,
    ClaudeLayout,
    CursorLayout,
    ClineLayout,
    NativeLayout,
)
MARKERS = tuple(marker for layout in LAYOUTS for marker in layout.markers)


def detect_layouts(context: StoreContext) -> list[Layout]:
    return [layout for kind in LAYOUTS if (layout := kind.detect(context))]
