from datetime import UTC, datetime

PASSWORD = "plum-lantern-42"
WEDNESDAY_NOON = datetime(2026, 11, 18, 12, tzinfo=UTC)
