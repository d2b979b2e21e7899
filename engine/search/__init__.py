"""What the two AIs share. Only `native` and the games' packages import numba, on first use."""
