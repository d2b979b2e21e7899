"""What every page shares: the site, its files, its limits and its messages."""
