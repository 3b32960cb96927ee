"""Hands two tables to the notifications app, with their rows."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("live", "0005_slowdown")]
    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[
                migrations.AlterModelTable("Notification", "notifications_notification"),
                migrations.AlterModelTable("OptOut", "notifications_optout"),
            ],
            state_operations=[
                migrations.DeleteModel("Notification"),
                migrations.DeleteModel("OptOut"),
            ],
        )
    ]
