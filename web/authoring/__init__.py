"""How problems reach the site and change: imports, the editor, versions and verification."""
