"""Which attributes the rough-set reducts keep."""
