"""The subcommands of `wallcade`, one to a file. Slow imports wait until a command runs."""
