"""Reading a record as people write it: each word is taken by a named rule, or it is refused."""
