"""Drive the app as a person would. Each step returns once the app is idle."""

import asyncio
import re
import time

from textual import _wait, events
from textual._compositor import Compositor
from textual.keys import _character_to_key

from memtui.model.layer import LADDER, Layer
from memtui.ui import background
from memtui.ui.app import MemtuiApp
from memtui.ui.features.drafting.waiting import WORKER_GROUP
from memtui.ui.features.layers import preview
from memtui.ui.features.layers.rows import memory_of
from memtui.ui.features.layers.view import LayersView
from memtui.ui.screen import MainScreen
from memtui.ui.widgets.line_view import LineView
from support.effort import THOROUGH

_TIMEOUT = 30
_POLL_SECONDS = 0.002

# Textual sleeps at least twice for 20 ms after each key. `until_idle` does the waiting here.
_wait.SLEEP_GRANULARITY = _POLL_SECONDS
preview.REST_SECONDS = background.QUIET_SECONDS = 0

_render_update = Compositor.render_update


def _render_only_on_request(compositor, full=False, **options):
    """Skip the frames that no test looks at. Drawing them is a third of an app test's time."""
    if full or THOROUGH:
        return _render_update(compositor, full, **options)
    compositor._dirty_regions.clear()
    return None


Compositor.render_update = _render_only_on_request


async def until_idle(pilot):
    """Wait until the curator's thread has no job, and no message or worker is left."""
    app, idle_checks, deadline = pilot.app, 0, time.monotonic() + _TIMEOUT
    while idle_checks < 2:
        assert time.monotonic() < deadline, "the app never became idle"
        if _is_busy(app):
            idle_checks = 0
            await asyncio.sleep(2 * _POLL_SECONDS)  # a pause is costly: it sends a message to every widget
            continue
        await pilot.pause(_POLL_SECONDS)
        idle_checks = 0 if _is_busy(app) else idle_checks + 1


def _is_busy(app):
    main = next((screen for screen in app.screen_stack if isinstance(screen, MainScreen)), None)
    waits_for_person = app.screen is not main
    # The app takes keys while it waits for a model. Use `wait_for` to see the answer.
    idle_groups = (WORKER_GROUP, "flow") if waits_for_person else (WORKER_GROUP,)
    working = [worker for worker in app.workers if not worker.is_finished and worker.group not in idle_groups]
    return bool(working or (main and main.backend.chores.job_count) or not _has_been_seen(app))


def _has_been_seen(app):
    """Return whether a person has had time to see the screen, so that a key may write."""
    if getattr(app.screen, "subject", None) is None or not app.is_running:
        return True
    return app.was_seen(app.screen, events.Key("a", "a").time)


def _open_first_memories(view):
    """Go to the highest layer that has a memory."""
    for layer in [*reversed(LADDER), Layer.INDEX]:
        pane = view.get_widget_by_id(layer.value)
        if any(memory_of(row) for row in pane.rows):
            view.open_pane(pane)
            return
    view.open_pane(view.get_widget_by_id(Layer.SCRATCH.value))


class Driver:
    def __init__(self, root, size, typed_at_start=""):
        self._runner = asyncio.Runner()
        self.app = MemtuiApp(root)
        self._session = self.app.run_test(size=size, notifications=True, tooltips=True)
        self._pilot = self._runner.run(self._session.__aenter__())
        self._do(_send(self.app, typed_at_start))

    def leave_start(self):
        """Put the cursor on the first memory, as a few presses of tab would."""

        async def leave():
            main = self.app.screen
            if isinstance(main, MainScreen):
                with self.app._context():
                    _open_first_memories(main.get_view(LayersView))

        return self._do(leave())

    def close(self):
        try:
            self._runner.run(self._session.__aexit__(None, None, None))
        finally:
            self._runner.close()

    def _do(self, step):
        self._runner.run(step)
        self._runner.run(until_idle(self._pilot))
        return self

    def press(self, *keys):
        """Press each key. A name after a colon, such as ":pin", runs that action from the palette."""
        for key in keys:
            if key.startswith(":") and key != ":":
                self.run(key[1:])
            else:
                self._do(self._pilot.press(key))
        return self

    def run(self, action_name):
        """Run an action from the palette, by its name."""
        return self.press("colon").type(f"{action_name}\n")

    def type(self, text):
        """Type like a fast typist who looks at the screen before each enter."""
        for keys in re.split(r"(?=\n)", text):
            if keys:
                self.type_ahead(keys)
        return self

    def type_ahead(self, text):
        """Send the keys at once, without a look at the screen."""
        return self._do(_send(self.app, text))

    def type_after_refresh(self, text):
        """Send the keys just after the app has read and painted what another process wrote."""

        async def refresh_and_send():
            await self.app.screen.reload()
            await self.app.screen.wait_for_refresh()
            await _send(self.app, text)

        return self._do(refresh_and_send())

    def every(self, seconds, callback):
        """Call back now and then, also while a step waits for the app."""

        async def start():
            with self.app._context():
                self.app.screen.set_interval(seconds, callback)

        return self._do(start())

    def click(self, text, times=1):
        y, row = next((y, row) for y, row in enumerate(self.rows) if text in row)
        return self._do(self._pilot.click(offset=(row.index(text), y), times=times))

    def wait_for(self, text):
        """Wait until the text appears, for example after another process has written it."""
        deadline = time.monotonic() + _TIMEOUT
        while text not in self.text:
            assert time.monotonic() < deadline, f"{text!r} never appeared in\n{self.text}"
            self._do(asyncio.sleep(0.05))
        return self

    @property
    def rows(self):
        async def draw():
            shown = self.app.screen._compositor.visible_widgets
            if any(isinstance(widget, LineView) and not widget._knows_size for widget in shown):
                self.app.screen._compositor.render_strips()  # its first frame is blank, and was skipped
                await until_idle(self._pilot)
            return [strip.text for strip in self.app.screen._compositor.render_strips()]

        return self._runner.run(draw())

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def cursor(self):
        """The row that the cursor is on."""
        return next(row.partition("▸")[2].partition("│")[0].strip() for row in self.rows if "▸" in row)

    def sees(self, *texts):
        screen = self.text
        for text in texts:
            assert text in screen, f"{text!r} is not in\n{screen}"
        return self

    def says(self, sentence):
        """Like `sees`, for words that may wrap anywhere, as they do after a temporary folder's name."""
        words = self.text.replace("│", " ").split()
        assert sentence in " ".join(words), f"{sentence!r} is not in\n{self.text}"
        return self

    def lacks(self, text):
        assert text not in self.text, f"{text!r} is in\n{self.text}"
        return self


async def _send(app, text):
    for character in text:
        app.post_message(_key_event(character))


def _key_event(character):
    key = "enter" if character == "\n" else _character_to_key(character)
    return events.Key(key, None if character == "\n" else character)
