"""Where the states, actions and steps of a problem lie on the screen."""
