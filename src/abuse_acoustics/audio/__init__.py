"""From a file to the samples that openSMILE hears."""
