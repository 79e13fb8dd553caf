"""Who may see and do what: the `Activity` interface, and the policy that combines the answers."""
