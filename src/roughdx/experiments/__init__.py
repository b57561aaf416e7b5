"""The papers' own protocols. Like `evaluation`, they are handed built estimators."""
