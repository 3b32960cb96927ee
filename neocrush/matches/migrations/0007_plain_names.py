from django.db import migrations


class Migration(migrations.Migration):
    # After every migration that names the model as it was.
    dependencies = [
        ("matches", "0006_earlier_winners"),
        ("community", "0003_winners_from_seats"),
        ("competition", "0003_high_scores_without_resigned_games"),
        ("events", "0001_initial"),
        ("solo", "0001_initial"),
        ("tournaments", "0002_club_life"),
    ]
    operations = [migrations.RenameModel("Game", "Match")]
