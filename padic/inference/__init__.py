"""From an observation to a fit, a test and a verdict."""
