"""Slow feature analysis: the functions of a signal that change least from step to step."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gaborlab.sfa.estimator import SFA

__all__ = ["SFA"]


def __getattr__(name: str) -> object:
    """The command and the site do without scikit-learn, which takes a second to load."""
    if name != "SFA":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from gaborlab.sfa.estimator import SFA

    return SFA
