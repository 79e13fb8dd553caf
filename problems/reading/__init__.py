"""What every format's reader needs: a safe view of the files, their settings and programs."""
