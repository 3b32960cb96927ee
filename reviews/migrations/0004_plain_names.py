from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reviews", "0003_withdrawn_reviews")]
    operations = [migrations.RenameModel("Report", "ReviewReport")]
