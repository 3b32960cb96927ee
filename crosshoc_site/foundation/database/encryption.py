"""Encrypts keys and logins under the site's secret key, so that the database has none."""

from base64 import urlsafe_b64encode
from dataclasses import dataclass

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac


@dataclass(frozen=True, repr=False)
class Cipher:
    secret_key: str

    def _hash(self, purpose: str, text: str = "") -> bytes:
        # What sites have stored depends on this text.
        salt = f"deck.stock.{purpose}"
        return salted_hmac(salt, text, self.secret_key, algorithm="sha256").digest()

    @property
    def name(self) -> str:
        return self._hash("name")[:8].hex()

    @property
    def fernet(self) -> Fernet:
        return Fernet(urlsafe_b64encode(self._hash("cipher")))

    def encrypt(self, text: str) -> str:
        return self.fernet.encrypt(text.encode()).decode()

    def fingerprint(self, text: str) -> str:
        """The same for "ab12-cd34" and "AB12 CD34", which are one key.

        An account is known by its first line, the login, whatever its password is.
        """
        plain = "".join(text.partition("\n")[0].casefold().replace("-", " ").split())
        return self._hash("fingerprint", plain).hex()


def current() -> Cipher:
    return Cipher(str(settings.SECRET_KEY))


def known() -> list[Cipher]:
    """The data folder's key too, for a site that has since set CROSSHOC_SECRET_KEY."""
    file = settings.DATA_DIR / "secret-key"
    return [current(), Cipher(file.read_text().strip())] if file.exists() else [current()]


def decrypt(ciphertext: str) -> str | None:
    try:
        return MultiFernet([each.fernet for each in known()]).decrypt(ciphertext).decode()
    except InvalidToken:
        return None
