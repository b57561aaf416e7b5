"""Seeds that depend on names, never on list position or job order."""

import hashlib


def seed_for(seed: int, *names: object) -> int:
    """Derive a seed from the study's seed and the names of what it is for.

    >>> seed_for(1, "bp", 2, 3) == seed_for(1, "bp", 2, 3) != seed_for(1, "bp", 3, 2)
    True
    """
    text = "/".join(map(str, (seed, *names)))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])
