"""Nested groups: find them, test given ones, and label them p-adically."""
