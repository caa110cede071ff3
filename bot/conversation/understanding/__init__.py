"""From a sentence to typed commands, with no model."""
