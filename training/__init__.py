"""The data and the command that train the local extractor."""
