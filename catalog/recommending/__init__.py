"""Games like this one, and games for this member, each with the reason why."""
