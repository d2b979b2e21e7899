"""Playing a match over a socket."""
