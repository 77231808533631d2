"""The ways of writing an algorithm: an `@index`, an `@algorithm` or a class."""
