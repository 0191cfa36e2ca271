"""`assert_implements` and `@implements`, with the formula from where it lives: a docstring or a document."""
