"""The ways to make a clock's tokens: one for each kind of hands."""
