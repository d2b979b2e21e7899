"""Work that is due at some time, kept as rows so that any process can finish it."""
