"""How the models would serve in practice."""
