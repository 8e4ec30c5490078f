"""How often each type occurs, whatever the order of the tokens. Chapter 6 derives it."""
