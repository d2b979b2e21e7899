"""Who plays: identities, names, settings and forgetting."""
