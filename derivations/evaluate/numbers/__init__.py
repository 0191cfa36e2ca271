"""Exact numbers, balls, dual numbers and matrices of them. They know nothing of terms."""
