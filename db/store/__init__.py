"""Where imported places are kept: an SQLite file or a PostgreSQL database, with the same tables."""
