"""From params.yaml to the keyed steps of a run."""
