"""The CLICS Contest API, under the same address as our own."""
