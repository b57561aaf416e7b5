"""The one rule for what may be published."""

# Whatever fewer patients share could describe them.
FEWEST_PATIENTS = 5
