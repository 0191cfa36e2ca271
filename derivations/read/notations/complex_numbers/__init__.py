"""Complex numbers, and the notation of quantum mechanics."""
