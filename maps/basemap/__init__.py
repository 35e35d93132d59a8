"""Country outlines from Natural Earth (public domain), by way of the npm package world-atlas."""
