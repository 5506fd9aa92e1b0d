"""The bundled story, and its model-written corpus."""
