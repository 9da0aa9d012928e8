"""Fitting a client that is started in a subfolder of a monorepo."""

import pytest

from support.store import Store

STORY = " ".join(f"Part {number} of the shop was built in its own year." for number in range(30))
WEB = f"## Overview\n\n{STORY} The plan is in `notes/plan.md`.\n\n## Style\n\nNever use inline colours.\n"
FIT = ("fit", "--from", "web", "--include-policy", "--tokens")


@pytest.fixture
def shop(empty):
    empty.write("web/AGENTS.md", WEB)
    empty.write("web/notes/plan.md", "Always keep the basket on top.\n")
    empty.commit_all()
    return empty


def test_text_goes_on_demand_inside_the_subfolder_and_comes_back(shop):
    effect = shop.do(*FIT, "60")["effect"][0]
    assert effect["profile"] == "codex in web/"
    text = shop.ask("context", "--from", "web")["text"]
    assert "Never use inline colours." in text
    assert "`docs/agents/overview.md`" in text
    assert STORY in shop.read("web/docs/agents/overview.md")
    assert shop.ask("check") == []
    shop.do("load", "on-demand:web/docs/agents/overview.md", "--as", "always")
    assert shop.read("web/AGENTS.md") == WEB


def test_what_was_fitted_in_the_subfolder_alone_comes_back_from_the_root(shop):
    Store(shop.root / "web").do("fit", "--include-policy", "--tokens", "60")
    (shop.root / "web/.memtui").rename(shop.root.parent / "set-aside")
    shop.do("load", "on-demand:web/docs/agents/overview.md", "--as", "always")
    assert shop.read("web/AGENTS.md") == WEB


def test_the_limit_is_that_of_the_subfolder(shop):
    result = shop.run(*FIT, "5", "--all", "--yes")
    assert "codex in web/ would still be at" in result.out + result.err
    assert shop.read("web/AGENTS.md") == WEB


def test_the_app_fits_a_row_of_the_heaviest_folders(shop, launch):
    app = launch(shop).press("6").sees("heaviest folders").press("j", "F", "A", "a")
    app.sees("codex in web/", "nothing is lost").press("enter")
    assert STORY in shop.read("web/docs/agents/overview.md")
