"""Compute shaders that execute one instruction after another, with the results to expect."""
