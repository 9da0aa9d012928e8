"""Choose the steps that bring one profile, or all of them, under a token limit."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from datetime import date

from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.profile import Cut, LoadedAs, LoadedFile, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.profiles import requested_profile
from memtui.queries.budget.slimming.indexes import index_steps
from memtui.queries.budget.slimming.notes import git_days_of, note_steps, with_git_day
from memtui.queries.budget.slimming.policies import policy_steps
from memtui.queries.budget.slimming.sharing import cost_of_shared_pointer
from memtui.queries.budget.slimming.step import Moves, Reason, Step, Way
from memtui.queries.budget.weights import memories_in
from memtui.snapshot.blocks import is_inside
from memtui.snapshot.profiles import profiles_from
from memtui.text.tokens import estimate_tokens

_SAVING_PER_CUT_TOKEN = 1.2
"""A cap counts bytes, and what moves may have fewer of them to a token than what is cut off."""
_LEAST_SAVING_OF_ONE_LINE = 40
"""Below this, a hub for one entry of an index would only put the entry one step further away."""


def steps_in(snapshot: Snapshot, profile: Profile, file: LoadedFile) -> Iterator[Step]:
    """Yield the steps that would make one loaded file smaller. A vendor's file has none."""
    if file.role is not LoadedAs.FILE or file.is_vendors:
        return
    if file.layer is Layer.INDEX:
        if file.importance is None:  # a generated index has one, and keeps to its own limit
            for index in snapshot.by_path.get(file.real or file.path, ()):
                yield from index_steps(snapshot, file.path, index)
    elif memories := memories_in(snapshot, profile, file):
        find = policy_steps if memories[0].layer is Layer.POLICY else note_steps
        yield from find(snapshot, file.path, memories)


class FitPlan:
    """The steps that some profiles can take, and the choice among them that meets their limits."""

    def __init__(self, snapshot: Snapshot, profile_name: str, limit: int = 0, folder: str = "") -> None:
        """With no name, it is for all profiles. With no limit, each keeps its own.

        `folder` is the subfolder in which their clients are started.
        """
        self.snapshot = snapshot
        self.profile_name = profile_name
        self.limit = limit
        self.folder = folder
        self.git_days: Mapping[str, date] = {}
        """The days that `order_by_age` was given."""
        if profile_name:
            self._own_profiles: Sequence[Profile] = [requested_profile(snapshot, profile_name, folder)]
        else:
            self._own_profiles = profiles_from(snapshot, folder)
        self.profiles = [self._limited(profile) for profile in self._own_profiles]
        self._pointer_costs: dict[tuple[str, ...], int] = {}
        """By the refs of the steps that share the pointer."""
        by_file: dict[str, list[Step]] = {}
        self._readers: Counter[str] = Counter()
        self._files: dict[str, str] = {}
        """The file itself, by each name that a profile loads it under."""
        for profile in self.profiles:
            for file in profile.files:
                real = self._files[file.path] = file.real or file.path
                self._readers[real] += 1
                if real not in by_file and not file.has_copy:
                    by_file[real] = [replace(step, path=real) for step in steps_in(snapshot, profile, file)]
        self._set_steps(step for of_file in by_file.values() for step in of_file)

    def _limited(self, profile: Profile) -> Profile:
        if not self.limit:
            return profile
        if self.profile_name:
            return replace(profile, limit=self.limit)
        # One limit for all would be out of reach for a profile with a large fixed cost.
        return replace(profile, limit=self.limit + profile.fixed_tokens)

    def with_limit(self, limit: int) -> "FitPlan":
        """Return a plan for another limit. It shares the steps, which are slow to find."""
        plan = copy(self)
        plan.limit = limit
        plan.profiles = [plan._limited(profile) for profile in self._own_profiles]
        return plan

    def _set_steps(self, steps: Iterable[Step]) -> None:
        self.steps = sorted(
            steps, key=lambda step: (step.reason.is_policy, self._readers[step.path] == 1, *_order(step))
        )
        self.by_ref = {step.ref: step for step in self.steps}

    def order_by_age(self, git_days: Mapping[str, date]) -> None:
        """Give the undated steps these days, by `ref`, so that the oldest go first."""
        self.git_days = git_days
        today = self.snapshot.context.today
        self._set_steps(with_git_day(step, git_days.get(step.ref), today) for step in self.steps)

    def projected(self, moves: Moves) -> list[Profile]:
        """Estimate the profiles after the moves, the one furthest over its limit first."""
        saved = self.saved_by_file(moves)
        profiles = [self._after(profile, saved) for profile in self.profiles]
        return sorted(profiles, key=lambda profile: profile.limit - profile.tokens)

    def _after(self, profile: Profile, saved: Mapping[str, int]) -> Profile:
        files = []
        cuts = profile.cut
        for file in profile.files:
            saving = saved.get(self._files[file.path], 0)
            if saving:
                # When a file shrinks, the lines that were cut off move up, and use up the saving.
                cut_tokens = _tokens_cut_from(profile.cut, file.path)
                file = replace(file, tokens=max(0, file.tokens - max(0, saving - cut_tokens)))
                if cut_tokens and saving >= _SAVING_PER_CUT_TOKEN * cut_tokens:
                    cuts = tuple(cut for cut in cuts if cut.path != file.path)
            files.append(file)
        return replace(profile, files=tuple(files), cut=cuts)

    def saved_by_file(self, moves: Moves) -> Counter[str]:
        saved: Counter[str] = Counter()
        for ref, way in moves.items():
            saved[self.by_ref[ref].path] += self.by_ref[ref].savings[way]
        for steps in self.shared_groups(moves):
            saved[steps[0].path] -= self._cost_of_pointer(steps)
        return saved

    def shared_groups(self, moves: Moves) -> list[list[Step]]:
        """Group the moving steps that share a pointer, each group in the order of its file."""
        groups: dict[tuple[str, str], list[Step]] = {}
        for ref, way in moves.items():
            step = self.by_ref[ref]
            if step.shared_title and way is Way.ON_DEMAND:
                groups.setdefault(step.shared_key, []).append(step)
        return [_in_order_of_file(steps) for steps in groups.values()]

    def _cost_of_pointer(self, steps: Sequence[Step]) -> int:
        refs = tuple(step.ref for step in steps)
        if refs not in self._pointer_costs:
            self._pointer_costs[refs] = cost_of_shared_pointer(self.snapshot, steps)
        return self._pointer_costs[refs]

    def is_met(self, moves: Moves) -> bool:
        """Tell whether every profile would be within its limit, and get all of its policy files."""
        return not any(profile.is_over_limit or profile.cut_policy for profile in self.projected(moves))

    def propose(
        self, kept: Collection[Memory] = (), way: Way | None = None, with_policy: bool = False
    ) -> dict[str, Way]:
        """Return the fewest moves that meet the limits, or the best that can be done if none do.

        Nothing in `kept` moves, and `way` says where the others should go.
        """
        possible = {}
        for step in self.steps:
            is_kept = any(is_inside(memory, step.memory) or is_inside(step.memory, memory) for memory in kept)
            if is_kept or (step.reason.is_policy and not with_policy):
                continue
            if way is Way.ARCHIVE or not step.loses_text:
                possible[step.ref] = way if way and way in step.savings else step.default
        moves = self._moves_for_caps(possible)
        while needed := self._next_moves(moves, possible):
            moves |= needed
        moves = self.worthwhile(moves)
        # What is left of a group may no longer be worth its pointer, and then the limit may be missed.
        fewer = self.worthwhile(self._without_needless(dict(moves)))
        is_needed = self.is_met(moves) or any(profile.cut_policy for profile in self.profiles)
        return moves if is_needed and not self.is_met(fewer) else fewer

    def _moves_for_caps(self, possible: Moves) -> dict[str, Way]:
        """Return the moves that let the end of a policy file load, where a tool's cap cuts it off."""
        moves: dict[str, Way] = {}
        cut_files = {self._files[cut.path] for profile in self.profiles for cut in profile.cut_policy}
        for ref, way in possible.items():
            if self.by_ref[ref].path in cut_files:
                moves[ref] = way
                after = self.projected(moves)
                cut_files = {self._files[cut.path] for profile in after for cut in profile.cut_policy}
        return moves

    def _next_moves(self, moves: Moves, possible: Moves) -> dict[str, Way]:
        """Return the next steps that would meet the limits, if their pointers cost nothing."""
        over = [profile for profile in self.projected(self.worthwhile(moves)) if profile.is_over_limit]
        excess = [profile.tokens - profile.limit for profile in over]
        needed = {}
        for ref, way in possible.items():
            step = self.by_ref[ref]
            helped = [number for number, profile in enumerate(over) if profile.loads(step.path)]
            if ref not in moves and any(excess[number] > 0 for number in helped):
                needed[ref] = way
                for number in helped:
                    excess[number] -= step.savings[way] * over[number].times_sent(step.path)
        return needed

    def _without_needless(self, moves: dict[str, Way]) -> dict[str, Way]:
        """Take back the moves that are not needed, because a later one saves so much."""
        spare = [(profile, profile.limit - profile.tokens) for profile in self.projected(moves)]
        for step in reversed(self.steps):
            if step.ref not in moves or step.reason is Reason.REPEAT:
                continue
            saving = step.savings[moves[step.ref]]
            left = [(profile, tokens - saving * profile.times_sent(step.path)) for profile, tokens in spare]
            if all(tokens >= 0 for profile, tokens in left if profile.loads(step.path)):
                spare = left
                del moves[step.ref]
        return moves

    def worthwhile(self, moves: Moves) -> dict[str, Way]:
        """Leave out each group that saves too little, once its pointer is paid for."""
        useless = {
            step.ref
            for steps in self.shared_groups(moves)
            if not self._is_worth_a_file(steps)
            for step in steps
        }
        useful = moves.keys() - useless
        return {step.ref: moves[step.ref] for step in self.steps if step.ref in useful}

    def _is_worth_a_file(self, steps: Sequence[Step]) -> bool:
        saving = sum(step.savings[Way.ON_DEMAND] for step in steps) - self._cost_of_pointer(steps)
        is_one_index_line = len(steps) == 1 and steps[0].memory.layer is Layer.INDEX
        return saving > (_LEAST_SAVING_OF_ONE_LINE if is_one_index_line else 0)

    def first_choice(self) -> dict[str, Way]:
        """Return the moves to start from. Within its own limit, a profile sheds only what is plainly old."""
        if self.limit or not self.is_met({}):
            return self.propose()
        steps = [step for step in self.steps if step.reason.is_clear_cut and not step.loses_text]
        return self.worthwhile({step.ref: step.default for step in steps})


def plan_by_age(snapshot: Snapshot, profile_name: str, limit: int, folder: str = "") -> FitPlan:
    """Make a plan to choose from. It asks git for ages, which the preview of a choice does not need."""
    plan = FitPlan(snapshot, profile_name, limit, folder)
    plan.order_by_age(git_days_of(snapshot, plan.steps))
    return plan


def _tokens_cut_from(cuts: Sequence[Cut], path: str) -> int:
    text = "\n".join(cut.text for cut in cuts if cut.path == path)
    return estimate_tokens(text) if text else 0


def _order(step: Step) -> tuple[object, ...]:
    """Sort by reason, then by use and age. In a policy, the largest saving comes first."""
    memory = step.memory
    return (
        list(Reason).index(step.reason),
        -step.savings[step.default] if step.reason.is_policy else 0,
        not memory.doubted,
        len(memory.witnesses),
        step.use_rank,
        bool(memory.boundary_doubt),
        memory.kind == "state",
        memory.verified or memory.created or step.git_day or date.max,
        -memory.line,  # people put what matters most at the top
    )


def _in_order_of_file(steps: Sequence[Step]) -> list[Step]:
    steps_on_line = Counter(step.memory.line for step in steps)

    def place(step: Step) -> tuple[int, int]:
        memory = step.memory
        if steps_on_line[memory.line] == 1:
            return memory.line, 0  # this saves a search of the whole file
        return memory.line, memory.holder.text.find(memory.text.rstrip())

    return sorted(steps, key=place)
