"""The immutable expression tree that every other layer shares."""
