"""Which facts to try on a step."""
