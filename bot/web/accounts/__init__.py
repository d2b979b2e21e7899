"""Who is at a browser, and how they sign in."""
