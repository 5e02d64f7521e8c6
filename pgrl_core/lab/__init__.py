"""The policy-gradient lab. Each view is a function from a point of a run to a chart or a sheet."""
