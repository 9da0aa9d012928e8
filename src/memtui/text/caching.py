"""Cache what is worked out from a text, without filling the memory with old versions of a huge one."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

HUGE_CHARACTERS = 200_000
HUGE_TEXTS_KEPT = 2
"""Enough for a file as it is, and as a plan would leave it."""


def cached_by_text(maxsize: int) -> Callable[[Function], Function]:
    """Like `lru_cache`, for a function whose first argument is a text.

    Huge texts have a small cache of their own. So they are soon freed, yet short texts do not push them out.
    """

    def decorate(function: Function) -> Function:
        for_short = lru_cache(maxsize)(function)
        for_huge = lru_cache(HUGE_TEXTS_KEPT)(function)

        @wraps(function)
        def cached(text: str, *args: Any, **kwargs: Any) -> Any:
            if len(text) > HUGE_CHARACTERS:
                return for_huge(text, *args, **kwargs)
            return for_short(text, *args, **kwargs)

        return cast(Function, cached)

    return decorate
