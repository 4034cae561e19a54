"""What all stages share: arrays, shapes, views, ink and fitting. Nothing here knows of any stage."""
