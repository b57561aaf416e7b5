"""An equation that was developed elsewhere, as params.yaml states it."""
