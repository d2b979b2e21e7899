"""`wallgo bench`. Each benchmark has a module that reports, and most a `_run` that measures."""
