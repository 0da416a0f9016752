"""The site: a Sphinx extension, and the scripts that it ships."""
