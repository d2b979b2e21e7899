"""`wallgo soak`: many matches under faults, and an audit of what is left."""
