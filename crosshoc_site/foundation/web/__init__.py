"""What pages and API routes share: refusals, forms, rate limits, schemas and charts."""
