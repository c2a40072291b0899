"""Plain data to one self-contained page, and to plots."""
