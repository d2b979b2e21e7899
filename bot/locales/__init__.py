"""A folder of gettext catalogues for each part of the bot. `make messages` updates them."""
