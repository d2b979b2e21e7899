"""One gettext catalogue for each language. `make messages` brings them up to date."""
