"""Which fact is mentioned at each time. Chapters 5, 9 and 10 describe the narrations."""

from santafe._narrations.recorded import as_narration

__all__ = ["as_narration"]
