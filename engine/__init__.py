"""The games and the AI: no Discord, no Pillow, no database."""
