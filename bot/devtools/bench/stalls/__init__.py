"""`wallgo bench stalls`: how long any request holds up the event loop, or the write lock."""
