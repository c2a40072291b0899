"""Kernels, row shards and the runners that map one over the other."""
