"""The `roughdx` command. Each module here calls the library and prints."""

from roughdx.cli.arguments import main

__all__ = ["main"]
