"""Themes, keys of one's own, and the first frame."""

import asyncio
from pathlib import Path

import pytest
from textual import events
from textual.color import Color

from memtui.curator.preferences import load_theme, theme_names
from memtui.store.config.personal import personal_path
from memtui.ui.action import Topic
from memtui.ui.action_table import ACTIONS
from memtui.ui.app import MemtuiApp
from memtui.ui.key_meanings import MEANINGS
from memtui.ui.keymap import find_clash
from support.driver import until_idle


def write_setting(name, text):
    personal_path(name).parent.mkdir(parents=True, exist_ok=True)
    personal_path(name).write_bytes(text.encode())


def contrast(*colours):
    def luminance(colour):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
            for c in Color.parse(colour).normalized
        ]
        return 0.05 + sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))

    low, high = sorted(map(luminance, colours))
    return high / low


def test_every_shipped_theme_can_be_read_against_its_background():
    assert theme_names() == ["colour-blind-safe", "dark", "high-contrast", "light"]
    for name in theme_names():
        colours = dict(load_theme(name).colours)
        for background in (colours.pop("background"), colours.pop("surface")):
            assert min(contrast(colour, background) for colour in colours.values()) >= (
                7 if name == "high-contrast" else 4.5
            ), name


def test_a_theme_of_ones_own_is_offered_applied_and_remembered(squad, launch):
    write_setting("themes/sea.yaml", 'dark: no\r\naccent: "#056"\r\n')
    write_setting("config.yaml", "# mine\ntheme: dark  # for now")
    app = launch(squad).press(":theme").type("sea\n").app
    assert (app.theme, app.current_theme.accent, app.current_theme.dark) == ("sea", "#056", False)
    assert personal_path("config.yaml").read_text() == "# mine\ntheme: sea  # for now\n"
    assert launch(squad).app.theme == "sea"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("themes/dark.yaml", "accent: #ff0000\n", "dark.yaml:1: write accent as a colour in quotes"),
        ("themes/dark.yaml", "dark: true\nacent: '#fff'\n", "dark.yaml:2: a theme has no acent"),
        ("config.yaml", "theme: gone\n", "config.yaml:1: there is no theme called gone"),
        ("config.yaml", "theme: [\n", "not valid YAML"),
    ],
)
def test_a_bad_theme_is_named_and_the_default_is_used(squad, launch, name, text, message):
    write_setting(name, text)
    assert message in squad.run("theme").err
    assert launch(squad).sees("Decisions").app.theme == "dark"


def test_there_are_few_default_keys_and_each_has_a_meaning():
    actions = [action for action in ACTIONS.values() if action.group is not Topic.MOVE]
    assert {key for action in actions for key in action.key_names} == set(MEANINGS)
    assert len(MEANINGS) <= 35


def test_no_key_has_two_meanings_in_one_view():
    for action in ACTIONS.values():
        assert find_clash(action, ACTIONS) == ""


def test_a_key_is_rebound_in_the_app_at_once_and_for_good(squad, launch):
    app = launch(squad).press("2", ":rebind").type("approve\n").type("Ctrl-Y\n").sees("ctrl+y approve")
    app.press("a").lacks("Nothing is waiting")
    launch(squad).press("2", "ctrl+y").sees("Nothing is waiting")


def test_hints_name_the_keys_that_the_person_has_chosen(native, launch):
    native.note("scratch/kiln", "Cool the kiln", "It takes two hours.")
    write_setting("keys.yaml", "back: f2\nbase: b\n")
    app = launch(native, (160, 30)).press("d").sees("b compares the others", "f2 back")
    app.press("f2", ":tidy", "a").sees("f2 goes back").lacks("esc")


@pytest.mark.parametrize("key", ["`", "(", "é", "f2", "comma", "#", "shift+q"])
def test_a_key_is_kept_as_it_was_chosen(empty, key):
    shown = {"comma": ",", "shift+q": "Q"}.get(key, key)
    assert empty.ask("keys", "approve", key)[0]["keys"] == [shown]
    assert empty.ask("keys", "approve", "--reset")[0]["keys"] == ["a"]


def test_keys_can_be_swapped_and_one_bad_line_does_not_lose_the_rest(empty):
    write_setting("keys.yaml", "approve: r\nreject: [a]\naprove: x\nlater: j\nedit: hyper+e\n")
    keys = {row["action"]: row["keys"] for row in empty.ask("keys")}
    assert [keys[name] for name in ("approve", "reject", "later", "edit")] == [["r"], ["a"], ["l"], ["e"]]
    errors = empty.run("keys").err
    assert all(
        message in errors for message in (":3: there is no action", ":4: j is the key of down", ":5: hyper+e")
    )
    assert "key of down" in empty.run("keys", "approve", "j").err


def test_keys_typed_during_the_first_frame_are_not_lost(squad):
    async def open_again():
        app = MemtuiApp(Path(squad.root))
        async with app.run_test() as pilot:
            app.post_message(events.Key("2", "2"))
            await until_idle(pilot)
            return app.screen.view.label

    assert asyncio.run(open_again()) == "Queue"


def test_the_end_of_a_long_text_can_be_asked_for_while_it_is_laid_out(native, launch):
    native.write("memory/decisions/long.md", "# Long\n" + "A line of it.\n" * 9000 + "The very end.\n")
    launch(native).sees("A line of it").press("plus", "G").sees("The very end.")


def test_a_saved_key_wins_over_another_actions_default(squad, launch):
    write_setting("keys.yaml", "approve: h\n")
    result = squad.run("keys", "--json")
    keys = {row["action"]: row["keys"] for row in result.json}
    assert (keys["approve"], keys["approve-condensed"], result.err) == (["h"], [], "")
    launch(squad).press("2", "question_mark", "escape", "h").sees("Nothing is waiting")
