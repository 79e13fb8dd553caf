"""Lists of people, as contest hosts and lecturers send them."""
