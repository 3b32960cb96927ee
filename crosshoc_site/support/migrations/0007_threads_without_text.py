from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("support", "0006_fill_threads")]

    operations = [
        migrations.RemoveField("thread", "message"),
        migrations.RemoveField("thread", "is_handled"),
    ]
