"""From a sketch to a model: arrays in, arrays out. No files and no bpy.

Start at `pipeline.reconstruct`. This file imports nothing, so that the light types cost no start-up time.
"""
