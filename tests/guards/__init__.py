"""What holds for every route at once: rights, forged requests and hostile input."""
