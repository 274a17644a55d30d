"""The self-signed certificate: made, kept in the data folder, and renewed while the server runs."""

import asyncio
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from wallcade.data.folder import DataFolder
from wallcade.web import addresses

FILE_NAME = "https.pem"
MEMORY_FOLDER = Path("/dev/shm")  # on Linux; elsewhere, the usual temporary folder is used
NAME = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Wallcade")])
VALID_FOR = timedelta(days=800)  # iPhones accept at most 825 days
RENEW_BEFORE = timedelta(days=7)
EARLIEST_TRUE_TIME = datetime(2025, 1, 1, tzinfo=UTC)  # before this, the clock has not been set


class LoadedCertificate(NamedTuple):
    certificate: x509.Certificate
    context: ssl.SSLContext


class SelfSigned:
    """Manages `https.pem`.

    Each handshake on `context` uses the most recently loaded certificate.
    """

    def __init__(self, data: DataFolder) -> None:
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.sni_callback = self._choose
        self._data = data
        self._made: bytes | None = None
        outcome = "There is a new certificate, which each phone warns about once."
        self._loaded = data.read(FILE_NAME, lambda _: _load(data.path / FILE_NAME), outcome)

    @property
    def is_loaded(self) -> bool:
        return self._loaded is not None

    async def renew(self) -> None:
        """Replace a certificate that is missing or out of date."""
        if self._loaded and _is_in_date(self._loaded.certificate):
            return
        if not (self._made and _is_in_date(x509.load_pem_x509_certificate(self._made))):
            self._made = await asyncio.to_thread(_make)
            self._data.save(FILE_NAME, self._made, "the certificate for HTTPS")
            await self._data.flush()
        with suppress(OSError):
            self._loaded = await asyncio.to_thread(_load_from_memory, self._made)

    def _choose(self, connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        if self._loaded:
            connection.context = self._loaded.context


def _load(path: Path) -> LoadedCertificate:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(path, password="")
        certificate = _served_by(context)
        if NAME in (certificate.subject, certificate.issuer):  # otherwise it is the owner's own
            certificate.verify_directly_issued_by(certificate)
    except Exception as error:  # a damaged file raises many unrelated exception types
        raise ValueError("it is not a certificate with its key") from error
    return LoadedCertificate(certificate, context)


def _load_from_memory(pem: bytes) -> LoadedCertificate:
    """Load a certificate through a temporary file, in memory where the system allows.

    OpenSSL loads only from files, and the owner must be able to sign in when the disk is full.
    """
    with TemporaryDirectory(dir=MEMORY_FOLDER if MEMORY_FOLDER.is_dir() else None) as folder:
        (path := Path(folder, FILE_NAME)).write_bytes(pem)
        return _load(path)


def _served_by(context: ssl.SSLContext) -> x509.Certificate:
    """Get the certificate by a trial handshake, as OpenSSL loads a damaged key without error."""
    visitor = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    visitor.check_hostname, visitor.verify_mode = False, ssl.CERT_NONE
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    client, server = visitor.wrap_bio(down, up), context.wrap_bio(up, down, server_side=True)
    for end in (client, server) * 3:
        with suppress(ssl.SSLWantReadError):
            end.do_handshake()
    return x509.load_der_x509_certificate(client.getpeercert(binary_form=True) or b"")


def _now() -> datetime:
    return datetime.now(UTC)


def _is_in_date(certificate: x509.Certificate) -> bool:
    """Whether the certificate can stay in use.

    A Pi may start with its clock in 1970. The certificate is then kept, since phones know the real
    date.
    """
    start, end = certificate.not_valid_before_utc, certificate.not_valid_after_utc
    return _now() < EARLIEST_TRUE_TIME or start <= _now() < end - RENEW_BEFORE


def _make() -> bytes:
    """Create a key and a self-signed certificate, and return both in PEM format."""
    key = ec.generate_private_key(ec.SECP256R1())
    ips = [x509.IPAddress(ip_address(ip)) for ip in ("127.0.0.1", *addresses.own_addresses())]
    start = _now() - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(
            NAME, NAME, key.public_key(), x509.random_serial_number(), start, start + VALID_FOR
        )
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost"), *ips]), False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
