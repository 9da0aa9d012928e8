"""Bring the generated parts of the manual up to date. Run by `make docs`."""

from pathlib import Path

from support.examples import has_examples, with_real_output
from support.reference import reference_page
from support.sample import build_repeatable_demo, sample_home
from support.store import Store

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs" / "reference.md"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def main():
    REFERENCE.write_text(reference_page(), "utf-8")
    with sample_home() as home:
        demo = build_repeatable_demo(home / "sample-shop")
        for page in filter(has_examples, PAGES):
            store = Store.copy_of(demo, home / page.stem / "sample-shop")
            page.write_text(with_real_output(page.read_text("utf-8"), store), "utf-8")


if __name__ == "__main__":
    main()
