"""Keys, records and facts: what lets a reported number be traced and checked."""
