import pytest

from memtui.text.globs import matches


@pytest.mark.parametrize(
    ("pattern", "path", "is_match"),
    [
        ("*.py", "src/deep/a.py", True),
        ("src/*.py", "src/deep/a.py", False),
        ("src/**/*.py", "src/a.py", True),
        ("src/**", "src/.hidden/a.py", True),
        ("src/**.ts", "src/deep/a.ts", True),
        ("src/**.ts", "src/a.ts", True),
        ("**/*.{ts,tsx}", "a/b.tsx", True),
        ("{src/**,lib/**}", "lib/a/b.c", True),
        ("**/*.[jt]s", "a/b.ts", True),
        ("**/*.[jt]s", "a/b.cs", False),
        ("app/[id]/*.tsx", "app/[id]/page.tsx", True),
        ("{1..99999999}", "1", False),
    ],
)
def test_a_glob_matches_as_people_mean_it(pattern, path, is_match):
    assert matches(pattern, path) is is_match
