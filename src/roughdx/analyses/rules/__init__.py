"""A rule network's rules, for people to read."""
