"""The named laws: their table, the laws of functions of their variables, and means under them."""
