"""The frame round the commands: options, batches, outputs, messages and signals."""
