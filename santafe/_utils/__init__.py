"""Checks, arrays, memory, threads and progress: nothing here knows what a narration is."""
