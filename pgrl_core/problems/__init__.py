"""The MDP type, and the ways to make one."""
