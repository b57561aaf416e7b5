"""The HTML report. It reads facts and nothing else, and does no arithmetic."""
