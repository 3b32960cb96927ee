"""The currencies that a shop can choose."""

from typing import NamedTuple


class Currency(NamedTuple):
    pattern: str
    # Stripe takes no less from a card. It is in the smallest unit, as every stored amount is.
    smallest_charge: int = 50
    decimals: int = 2

    @property
    def symbol(self) -> str:
        return self.pattern.format("").strip()


CURRENCIES = {
    "usd": Currency("${}"),
    "eur": Currency("€{}"),
    "gbp": Currency("£{}", 30),
    "aud": Currency("A${}"),
    "brl": Currency("R${}"),
    "cad": Currency("CA${}"),
    "chf": Currency("CHF\xa0{}"),
    "czk": Currency("{}\xa0Kč", 1500),
    "dkk": Currency("{}\xa0kr", 250),
    "hkd": Currency("HK${}", 400),
    "inr": Currency("₹{}"),
    "mxn": Currency("MX${}", 1000),
    "nok": Currency("{}\xa0kr", 300),
    "nzd": Currency("NZ${}"),
    "pln": Currency("{}\xa0zł", 200),
    "ron": Currency("{}\xa0lei", 200),
    "sek": Currency("{}\xa0kr", 300),
    "sgd": Currency("S${}"),
    "jpy": Currency("¥{}", decimals=0),
    # These two are paid out in another currency, so their limits are safely over $0.50.
    "clp": Currency("CL${}", 1000, decimals=0),
    "krw": Currency("₩{}", 1000, decimals=0),
}
