"""openSMILE itself: its sets, and one pass for several of them."""
