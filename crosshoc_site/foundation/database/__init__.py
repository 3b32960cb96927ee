"""Help with the ORM: bulk writes, custom lookups, and naming the database's faults."""
