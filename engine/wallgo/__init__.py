"""Wall Go: rules, notation and territory."""
