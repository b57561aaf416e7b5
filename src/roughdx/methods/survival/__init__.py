"""Methods for times to an event, with censoring and competing events."""
