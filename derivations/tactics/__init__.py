"""The search for a proof. It is not trusted: it can only call the rules of the kernel."""
