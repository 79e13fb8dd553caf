"""The CLICS Contest API: reading other contests' event feeds, and publishing our own."""
