"""Learners, their expected error and its scaling laws. Chapter 8 derives them."""
