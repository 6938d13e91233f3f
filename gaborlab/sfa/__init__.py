"""Slow feature analysis: the functions of a signal that change least from step to step."""

from gaborlab.sfa.estimator import SFA

__all__ = ["SFA"]
