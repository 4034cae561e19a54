"""From readings to a model: a camera, a ground to stand on, and parts."""
