"""The HTML pages: a folder for each feature, with its views, forms and templates."""
