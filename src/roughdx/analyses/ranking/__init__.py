"""Principal components, ranked and chosen inside each training fold."""
