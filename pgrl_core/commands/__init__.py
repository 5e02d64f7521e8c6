"""The subcommands that need no Qt. Each is a module with `main(arguments) -> exit status`."""
