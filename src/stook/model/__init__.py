"""A model: building one, placing documents by it, changing it, and keeping it in a folder."""
