"""Java tests, in JUnit 4 or 5. The programs that run in the box are in java/."""
