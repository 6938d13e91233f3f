"""The science: data, methods, analysis and stored runs. It knows nothing of HTML."""
