"""Parts that the checker swaps into the driver. Like the learners' own, they compile without allocating."""
