"""Arrange a fit's steps as a tree by weight: files, then entries and the groups that share a pointer."""

from collections.abc import Sequence

from memtui.frozen import frozen
from memtui.model.profile import LoadedAs, LoadedFile, Profile
from memtui.queries.budget.slimming.step import Step
from memtui.queries.budget.weights import title_of


@frozen(kw_only=True)
class Branch:
    key: str
    title: str
    tokens: int
    depth: int
    steps: Sequence[Step]
    """All the steps in it. A file that has none is a fixed cost."""
    children: Sequence["Branch"] = ()
    file: LoadedFile | None = None

    @property
    def step(self) -> Step | None:
        return None if self.children or self.file else self.steps[0]


def weight_tree(profiles: Sequence[Profile], all_steps: Sequence[Step]) -> list[Branch]:
    files = {file.real or file.path: file for profile in profiles for file in profile.files}
    steps_by_file: dict[str, list[Step]] = {}
    for step in all_steps:
        steps_by_file.setdefault(step.path, []).append(step)
    branches = []
    for path, file in files.items():
        steps = steps_by_file.get(path, [])
        title = file.path if file.role is LoadedAs.FILE else title_of(file)
        branches.append(
            Branch(
                key=path,
                title=title,
                tokens=file.tokens,
                depth=0,
                steps=steps,
                children=_inside(steps),
                file=file,
            )
        )
    return _heaviest_first(branches)


def _inside(steps: Sequence[Step]) -> list[Branch]:
    groups: dict[str, list[Step]] = {}
    for step in steps:
        key = f"{step.path}#{step.shared_title}" if step.shared_title else step.ref
        groups.setdefault(key, []).append(step)
    branches = []
    for key, members in groups.items():
        if len(members) == 1:
            branches.append(_leaf(members[0], depth=1))
            continue
        children = _heaviest_first([_leaf(step, depth=2) for step in members])
        tokens = sum(child.tokens for child in children)
        title = members[0].shared_title
        branches.append(
            Branch(key=key, title=title, tokens=tokens, depth=1, steps=members, children=children)
        )
    return _heaviest_first(branches)


def _leaf(step: Step, depth: int) -> Branch:
    return Branch(
        key=f"step {step.ref}", title=step.memory.title, tokens=step.memory.tokens, depth=depth, steps=[step]
    )


def _heaviest_first(branches: Sequence[Branch]) -> list[Branch]:
    return sorted(branches, key=lambda branch: -branch.tokens)
