"""What a solver is told beyond the verdict."""
