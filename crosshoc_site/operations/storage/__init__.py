"""Which uploads a site has, and moving them between the data folder and the bucket."""
