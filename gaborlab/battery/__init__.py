"""Many runs from one TOML file, on local processes or on a Dask cluster."""
