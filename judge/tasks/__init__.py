"""The kinds of task, one file each, behind the interface in `task.py`."""
