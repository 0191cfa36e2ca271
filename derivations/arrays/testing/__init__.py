"""Running a function beside its formula."""
