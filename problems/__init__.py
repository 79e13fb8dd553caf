"""What a problem is: the model, the readers, statements and the file store."""
