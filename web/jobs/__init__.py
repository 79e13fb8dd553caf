"""The queues of work for workers, and the workers themselves."""
