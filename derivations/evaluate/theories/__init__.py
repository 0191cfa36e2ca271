"""The twins of the kernel's theories. Each file registers with `hooks`, and none is listed anywhere."""
