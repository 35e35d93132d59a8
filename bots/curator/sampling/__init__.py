"""Choosing among the documents of a collection: the steps, and the methods that are made of them."""
