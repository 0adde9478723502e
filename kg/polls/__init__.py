"""What the sources decide together, kept so that a new text costs little more than the decisions that it changes."""
