"""Rough sets (Pawlak): discretisation, approximations, reducts and attribute selection."""
