"""What several objects share: the page, the camera and the ground."""
