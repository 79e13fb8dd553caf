"""What pages and both APIs share: the request's context, its transaction and its errors."""
