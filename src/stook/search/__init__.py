"""Finding documents: by words, meaning, example or signature, and those that repeat one another."""
