"""Clusters to what a person reads: labels, a tree, a map and trends."""
