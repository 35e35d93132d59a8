"""QueryBot and `pulsemap query`: counting and quoting the words of an archive."""
