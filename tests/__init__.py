PASSWORD = "plum-lantern-42"
