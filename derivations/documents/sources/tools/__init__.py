"""One file for each publishing tool, with its `TOOL`: where it keeps macros, and the order of its pages."""
