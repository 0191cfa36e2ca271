"""What a test asks: the formulas, the options, and which parameter takes which symbol."""
