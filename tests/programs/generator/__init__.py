"""Seeded whole compute programs, with the results that they must give."""
from .case import Case, generate

__all__ = ["Case", "generate"]
