"""How problems reach the site and change: imports, the editor, versions and the checker bench."""
