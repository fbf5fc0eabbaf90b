"""What every other package builds on: lanes, kernels, settings, seeding, genes and shapes."""
