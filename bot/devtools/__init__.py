"""What a developer runs: the simulated Discord, the demo, the soak and the benchmarks."""
