"""Work outside requests: the scheduler of repeating jobs, and tidying of the task queue."""
