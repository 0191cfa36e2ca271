"""The moves that a person makes, one family to a file. A new file is loaded with no list to edit."""
