"""Command-line tools. Each offers `add_arguments(parser)` and `run(args)`."""
