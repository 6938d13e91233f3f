"""The objective language and the GPU programs. Standard library only: it also runs in Pyodide."""

from wgsl.errors import ObjectiveError
from wgsl.objective import Objective, compile_objective

__all__ = ["Objective", "ObjectiveError", "compile_objective"]
