"""Runs the live page's plans on any GPU, through wgpu-py."""
