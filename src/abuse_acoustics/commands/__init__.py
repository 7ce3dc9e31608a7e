"""What each subcommand of abuse-acoustics does."""
