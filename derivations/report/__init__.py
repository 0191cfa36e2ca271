"""The results of `derivations check`, for a person, for a program and for GitHub."""
