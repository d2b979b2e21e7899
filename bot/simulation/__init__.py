"""The bot in a simulated Discord: for the demo, the soak, the load benchmarks and the tests."""
