"""Methods by k by repeats. A run is what `stook cluster` would build, scored as `stook evaluate` would."""

from stook.compare.running import compare

__all__ = ["compare"]
