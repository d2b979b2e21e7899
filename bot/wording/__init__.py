"""What every front end says alike, as plain text in the language being spoken."""
