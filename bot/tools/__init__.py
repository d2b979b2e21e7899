"""The sub-commands of `wallgo` that need more than the engine."""
