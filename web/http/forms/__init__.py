"""What every posted form gets without asking: it acts once, and keeps what was typed."""
