"""Characters to tokens to a syntax tree, with macros and packages. It knows no mathematics."""
