"""Outlines and waters from Natural Earth, and towns from GeoNames, for where there are no street tiles."""
