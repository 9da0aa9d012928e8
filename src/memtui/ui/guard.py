"""The rule that a key writes only what was on screen when it was typed.

A key carries the time at which it was read, and a screen's `subject` says what a write would act on.
The app notes when each subject was first painted, and `may_write` compares the two times.
"""

import math
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable
from weakref import WeakKeyDictionary

from textual import events
from textual.app import App
from textual.message import Message
from textual.screen import Screen

_TIME_TO_NOTICE = 0.5
"""Seconds that a person needs to notice a change that they did not cause."""
_PAUSE = 0.3
"""Keys with less than this many seconds between them were typed in one go."""
_TOO_EARLY = "Not done: the key came too early. Look, then press it again."
_CHANGED = "Not done: the row changed just now. Look, then press it again."


@runtime_checkable
class HasSubject(Protocol):
    @property
    def subject(self) -> object:
        """What a write would act on. It is compared with ==, and is None while it is not ready."""


@dataclass
class _Shown:
    """The subject that a screen last painted."""

    subject: object
    since: float = math.inf
    """When the person could first have seen it."""
    was_unexpected: bool = False
    """It took the place of another subject, and the person did not cause that."""
    has_outside_change: bool = False
    """Another program has changed the store since the person's last key."""


class GuardedApp(App[None]):
    def __init__(self) -> None:
        super().__init__()
        self._shown: WeakKeyDictionary[Screen[Any], _Shown] = WeakKeyDictionary()
        self._input_time = 0.0
        self._distrust_until = 0.0
        self._warned_screen: Screen[Any] | None = None

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            self.note_input(event.time)
        await super().on_event(event)

    def note_input(self, time: float) -> None:
        """Record the time of the key or click that is about to be handled."""
        self._input_time = time
        if time < self._distrust_until:
            self.distrust_next_keys()
        else:
            self._warned_screen = None
        shown = self._shown.get(self.screen)
        if shown and shown.subject == _subject_of(self.screen):
            shown.has_outside_change = False

    def post_display_hook(self) -> None:
        """Note a new subject. Textual calls this after each frame."""
        if not self.screen_stack:
            return
        screen = self.screen
        subject = _subject_of(screen)
        before = self._shown.get(screen)
        if subject is None or (before and before.subject == subject):
            return
        shown = _Shown(subject, was_unexpected=before is not None and before.has_outside_change)
        self._shown[screen] = shown

        def note_painted() -> None:
            shown.since = Message().time  # by the clock that stamps the keys
            if shown.was_unexpected:
                shown.since += _TIME_TO_NOTICE

        # This frame may show only a part of the subject, so wait for the next one.
        screen.call_after_refresh(note_painted)

    def note_outside_change(self, screen: Screen[Any]) -> None:
        """Record that another program has changed the store."""
        shown = self._shown.get(screen)
        if shown:
            shown.has_outside_change = True

    def note_own_write(self, screen: Screen[Any]) -> None:
        """Make the next write wait until the result of this one has been painted."""
        self._shown.pop(screen, None)

    def distrust_next_keys(self) -> None:
        """Let nothing write until the typing pauses. The keys may be text for a form that did not open."""
        self._distrust_until = self._input_time + _PAUSE

    def was_seen(self, screen: Screen[Any], when: float) -> bool:
        """Return whether a key typed at that time may write."""
        shown = self._shown.get(screen)
        if shown is None or when < self._distrust_until:
            return False
        return shown.subject == _subject_of(screen) and shown.since <= when

    def changed_just_now(self, screen: Screen[Any]) -> bool:
        """Return whether another program changed the subject too late for the person to notice."""
        shown = self._shown.get(screen)
        if shown is None:
            return False
        if shown.subject != _subject_of(screen):
            return shown.has_outside_change
        return shown.was_unexpected and self._input_time < shown.since

    def may_write(self, screen: Screen[Any]) -> bool:
        """Return whether the key or click that is being handled may write. If not, tell the person."""
        if self.was_seen(screen, self._input_time):
            return True
        self.drop_key(screen)
        return False

    def drop_key(self, screen: Screen[Any]) -> None:
        """Tell the person that a key was ignored. Keys that were typed in one go get one message."""
        self.distrust_next_keys()
        if self._warned_screen is not screen:
            self._warned_screen = screen
            message = _CHANGED if self.changed_just_now(screen) else _TOO_EARLY
            self.notify(message, severity="warning", timeout=3)


def _subject_of(screen: Screen[Any]) -> object:
    return screen.subject if isinstance(screen, HasSubject) else None


def guard_of(screen: Screen[Any]) -> GuardedApp:
    assert isinstance(screen.app, GuardedApp)
    return screen.app
