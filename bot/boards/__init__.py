"""Getting a committed match to each place that shows it."""
