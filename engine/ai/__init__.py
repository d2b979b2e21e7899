"""The AI. Only the per-game packages import numba, and they are loaded on first use."""
