"""A position in, image bytes out: no Discord, no database."""
