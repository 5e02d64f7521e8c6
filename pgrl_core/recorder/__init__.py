"""The wrapper that students put around their environment. It imports neither Qt nor numba."""
