"""The experiments of the slow-features page. Each gives plain data, ready for JSON."""
