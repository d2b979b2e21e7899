class StorageError(Exception):
    """The database cannot be opened, read or written. The message is one line, with no password."""
