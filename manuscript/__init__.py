"""Read and run the book's source, for the site, the classroom, the tools and the tests."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
BOOK = ROOT / "book"
LOCK = ROOT / "requirements-lock.txt"
