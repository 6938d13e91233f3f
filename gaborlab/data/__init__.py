"""From images to the patches, and the spaces, that the methods learn in."""
