"""What every package uses: errors, whole files, and text and tables for people."""
