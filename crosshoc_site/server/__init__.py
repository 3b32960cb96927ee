"""The process that `crosshoc serve` starts: HTTP, sockets, the scheduler and task workers."""
