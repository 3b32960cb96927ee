"""Base classes and mixins for the features' admin pages."""
