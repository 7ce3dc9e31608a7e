"""One study: its settings and corpus, laid out for the rules."""
