"""Saving, finding, correcting and ageing memories."""
