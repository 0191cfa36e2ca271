"""The terms of each field of mathematics, with how they print. Whoever builds one imports its file."""
