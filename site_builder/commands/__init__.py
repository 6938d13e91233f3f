"""The subcommands. Each imports the library only when it runs, so that `--help` is instant."""
