"""What every feature shares of Discord: an interaction, its answer, and the limits on both."""
