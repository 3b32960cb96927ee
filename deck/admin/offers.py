"""The admin's Offers: what each game is leased on, adding units, and importing a sheet of them."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from catalog.admin.import_forms import ENCODINGS, UploadForm
from catalog.importing.report import Refused
from catalog.text import slug_of
from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.admin.mixins import AutocompletingAdmin, ReadOnly, admin_page
from crosshoc_site.foundation.web.forms import NameField
from crosshoc_site.foundation.web.refusals import BadInput
from deck.locks import lock_games
from deck.models import Hold, Loan, Offer
from deck.stock import importing, offers, stocking, units

# The sheet is read within the request, because a queued file would be stored with its keys.
MOST_ROWS = 2000
PROBLEMS_SHOWN = 500


class OfferForm(forms.ModelForm[Offer]):
    new_units = forms.CharField(
        required=False,
        max_length=100_000,
        widget=forms.Textarea({"rows": 5, "autocomplete": "off", "spellcheck": "false"}),
        help_text="One a line: a key, a login and its password, or a copy's barcode or label.",
    )

    class Meta:
        field_classes = {"platform": NameField}

    def clean_platform(self) -> str:
        if not slug_of(platform := self.cleaned_data["platform"]):
            raise forms.ValidationError("A name needs a letter or a digit.")
        return str(platform)

    def clean_new_units(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cleaned_data["new_units"].splitlines())))

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        stored, chosen = self.instance, self.cleaned_data
        game = stored.game if stored.pk else chosen["game"]
        offer = Offer(stored.pk, game=game, platform=chosen["platform"], kind=chosen["kind"])
        others = [each for each in offers.stored(game) if each.pk != offer.pk]
        if same := offers.PlatformNames().find(offer.platform, others):
            self.add_error("platform", f"There is an offer of {same} already.")
        if "kind" in self.changed_data and stored.pk and stored.units.exists():
            self.add_error(
                "kind", "This cannot change while the offer has units. Delete them first."
            )
        elif offer.is_unlimited and chosen["new_units"]:
            self.add_error("kind", "An offer with units cannot be unlimited.")
        try:
            units.typed(offer, chosen["new_units"])
        except BadInput as refusal:
            self.add_error("new_units", refusal.message)


class SheetForm(UploadForm):
    sheet = forms.CharField(required=False, max_length=100, help_text="Of a workbook with several.")
    encoding = forms.ChoiceField(choices=[("", "As detected"), *ENCODINGS.items()], required=False)


def _count(rows: QuerySet[Any]) -> Subquery:
    of_offer = rows.filter(offer=OuterRef("pk")).order_by().values("offer")
    return Subquery(of_offer.annotate(count=Count("pk")).values("count"))


def _link(model: str, offer: Offer, count: int | None, query: str = "") -> str:
    address = f"{reverse(f'admin:deck_{model}_changelist')}?offer={offer.pk}{query}"
    return format_html('<a href="{}">{}</a>', address, f"{count:,}") if count else "0"


@admin.register(Offer)
class OfferAdmin(EditingAdmin[Offer], AutocompletingAdmin[Offer]):
    form = OfferForm
    fields = ["game", "platform", "kind", "new_units"]
    autocomplete_fields = ["game"]
    list_display = ["game", "platform", "kind", "free", "out", "queue"]
    list_filter = ["kind", "platform"]
    ordering = ["game__sort_key", "id"]
    search_fields = ["game__title"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Offer]:
        counted = Offer.objects.with_free().select_related("game").order_by(*self.ordering)
        return counted.annotate(
            out=_count(Loan.objects.exclude(unit=None)), queue=_count(Hold.objects.all())
        )

    def get_readonly_fields(self, request: HttpRequest, obj: Offer | None = None) -> list[str]:
        return ["game"] if obj else []

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.import_page)
        return [path("import/", view, name="deck_import_stock"), *super().get_urls()]

    @admin.display(ordering="free")
    def free(self, offer: Offer) -> str:
        return "Any number" if offer.is_unlimited else _link("unit", offer, offer.free, "&is=free")

    @admin.display(ordering="out")
    def out(self, offer: Any) -> str:
        return _link("loan", offer, offer.out)

    @admin.display(description="in the queue", ordering="queue")
    def queue(self, offer: Any) -> str:
        return _link("hold", offer, offer.queue)

    def save_model(self, request: HttpRequest, obj: Offer, form: Any, change: bool) -> None:
        units.save_offer(obj, form.cleaned_data["new_units"])

    def delete_model(self, request: HttpRequest, obj: Offer) -> None:
        self.delete_queryset(request, Offer.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Offer]) -> None:
        with transaction.atomic():
            lock_games([offer.game_id for offer in queryset])
            for offer in queryset:
                stocking.delete_offer(offer)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Nobody may delete a place in a queue, but it goes with its offer."""
        rows, counts, _, protected = super().get_deleted_objects(objs, request)
        return rows, counts, set(), protected

    def import_page(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perms(["deck.add_offer", "deck.change_offer"]):
            raise PermissionDenied
        form = SheetForm(request.POST, request.FILES) if request.method == "POST" else SheetForm()
        context = {"title": "Import stock", "form": form, "most_rows": MOST_ROWS}
        if form.is_valid():
            context |= _import(form, dry_run="check" in request.POST)
        return admin_page(request, "admin/deck/offer/import.html", Offer, context)


def _import(form: SheetForm, *, dry_run: bool) -> dict[str, Any]:
    options = {name: form.cleaned_data[name] for name in ("sheet", "encoding")}
    data = form.cleaned_data["file"].read()
    try:
        report = importing.import_stock(data, dry_run=dry_run, most_rows=MOST_ROWS, **options)
    except Refused as refusal:
        form.add_error("file", f"{refusal.reason} Nothing was changed.")
        return {}
    outcome = {"summary": importing.summary(report), "problems": report.problems[:PROBLEMS_SHOWN]}
    return outcome | {"report": report, "dry_run": dry_run}


@admin.register(Hold)
class HoldAdmin(ReadOnly, admin.ModelAdmin[Hold]):
    list_display = ["offer", "user", "created_at", "ready_until"]
    list_display_links = None
    list_select_related = ["offer__game", "user"]
    search_fields = ["offer__game__title", "user__username"]
