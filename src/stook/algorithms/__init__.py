"""Matrices to clusters, one method a file. Nothing here knows of text or files."""
