"""`/forget`: removing a person from the tables of every feature."""
