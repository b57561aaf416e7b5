"""The public name of the table reader."""
