"""How the symbols of a formula lie in arrays. The compiler and the testing of functions both follow it."""
