"""What a host runs: the sub-commands of `wallgo` that need more than the engine."""
