"""What E3D keeps in a Blender scene: sketches, parts, cameras, and the record that ties them together."""
