"""Shape rules, lowered once to calls of primitives that Python and C both have."""
