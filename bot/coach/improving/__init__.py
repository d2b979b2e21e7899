"""What a player keeps of their reviewed games: drills of their mistakes, and what to work on."""
