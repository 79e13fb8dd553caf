"""C and C++ tests with a makefile. What runs in the box is in harness/."""
