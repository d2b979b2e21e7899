"""The browser front end: the server of the touch board, and its page in `static/`."""
