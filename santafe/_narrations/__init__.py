"""Which fact is mentioned at each time. Chapters 5, 9 and 10 describe the narrations."""
