"""Pages that belong to no one feature: the frame, the dashboard, errors and the sitemap."""
