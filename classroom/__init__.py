"""Make the classroom editions from the chapters, and hand out and mark the labs."""

from pathlib import Path

BOOK = Path(__file__).parent.parent / "book"
