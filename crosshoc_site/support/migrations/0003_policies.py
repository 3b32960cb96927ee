from django.apps.registry import Apps
from django.db import migrations, models

# A start for the operator to replace. It says only what the software itself does.
POLICIES = {
    "terms": (
        "Terms",
        """# Leases
A lease lets you play a game for the calendar months that you pay for. It does not make the game yours. If you lease a game that you already have, the new term starts when the old one ends.

Each copy is a seat. You hold one, and may give the others to friends and take them back.

# Paying
Prices are in US dollars. An order keeps the price that it was quoted. A lease renews only if you chose auto-renew, and then at the same price until you stop it.

A lease is suspended while its payment is disputed, and ends if the payment is returned.

# Store credit
Credit can be spent on prepaid leases. It is not paid out.""",
    ),
    "privacy": (
        "Privacy Policy",
        """# What we keep
Your username, mail address and a hash of your password; your orders, leases, wishlist, reviews and games of Neo Crush; and what you send to the staff. Others see your username, avatar, reviews and scores.

# Payments
Stripe takes card payments. It is given your mail address and what you order. We never see your card's number.

# Cookies
Ours keep you signed in, protect forms, and remember your cart and your theme. Some games' pictures load from other sites, which then see your network address.""",
    ),
    "refunds": (
        "Refund Policy",
        """To ask for a refund, open the receipt under My Deck, Orders and receipts. The staff read each request, and answer by mail.

A refund goes to the card that paid. A full refund ends the lease, stops its renewals, and gives back any store credit that you spent on it. A partial refund leaves the lease running.

You can stop a lease from renewing at any time, and keep what you have paid for.""",
    ),
}


def add_policies(apps: Apps, schema_editor: object) -> None:
    for slug, (title, text) in POLICIES.items():
        apps.get_model("support", "Policy").objects.create(slug=slug, title=title, text=text)


class Migration(migrations.Migration):
    dependencies = [
        ("support", "0002_curator_group"),
    ]

    operations = [
        migrations.CreateModel(
            name="Policy",
            fields=[
                ("slug", models.SlugField(editable=False, primary_key=True, serialize=False)),
                ("title", models.CharField(max_length=100)),
                (
                    "text",
                    models.TextField(
                        help_text="Plain text. A line that starts with # is a heading."
                    ),
                ),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "verbose_name_plural": "policies",
            },
        ),
        migrations.RunPython(add_policies, migrations.RunPython.noop),
    ]
