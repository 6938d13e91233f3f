"""The Findings and Open questions tabs of page 01: conclusions that are computed from the runs."""
