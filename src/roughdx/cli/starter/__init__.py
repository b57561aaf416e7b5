"""What `roughdx init` puts in a new study folder."""
