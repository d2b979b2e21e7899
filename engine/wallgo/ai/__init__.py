"""The Wall Go AI: a learned network under alpha-beta for two players, tree search for more."""
