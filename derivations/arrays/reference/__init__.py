"""A formula's value on whole arrays, with a bound on what rounding may do to it. The compiler has no part."""
