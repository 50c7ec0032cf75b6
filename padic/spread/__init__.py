"""Outbreaks along the contacts of a network, and what keeping its groups apart would do."""
