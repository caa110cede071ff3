"""Queries on sightings and cards, and on the layouts, views, edits and watches that go with them."""
