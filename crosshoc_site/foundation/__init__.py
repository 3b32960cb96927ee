"""Code that any feature may import. It imports no feature, and none of the site's wiring."""
