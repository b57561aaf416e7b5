"""The papers' claims, each judged by a stated rule."""
