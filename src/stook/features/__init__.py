"""Documents to matrices."""
