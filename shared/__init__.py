"""Whatever two bots need, a subpackage per subject."""
