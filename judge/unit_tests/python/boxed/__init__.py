"""The test runner. It runs in the box under the machine's Python, which may be as old as 3.10.

It is copied there under another name, so it imports only the standard library, pytest and itself.
"""
