"""The federation's own certificate authority. Nodes know a server by it, and trust no other."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from habitude_base.errors import HabitudeError
from habitude_protos.invite import fingerprint
from habitude_protos.protocol import SERVER_NAME
from habitude_server import keys, logs
from habitude_server.stores import Store

_AUTHORITY_LIFE = timedelta(days=50 * 365)
SERVER_LIFE = timedelta(days=90)
_BEGINNING = datetime(1970, 1, 1, tzinfo=UTC)
"""A Raspberry Pi has no clock of its own, and may be any time behind."""
_AUTHORITY_NAME = "habitude federation"
_SIGNS = x509.KeyUsage(False, False, False, False, False, True, False, False, False)
"""Certificates, and nothing else."""
_PEM = serialization.Encoding.PEM


@dataclass(frozen=True)
class Authority:
    key: ec.EllipticCurvePrivateKey
    certificate: x509.Certificate

    @staticmethod
    async def of(store: Store) -> Authority:
        """The one in the store, made if this is the first start."""
        while (stored := await store.get(keys.AUTHORITY)) is None:
            if await store.commit({keys.AUTHORITY: new_authority()}, {keys.AUTHORITY: None}):
                logs.event("authority made")
        try:
            key, certificate = (
                serialization.load_pem_private_key(stored, None),
                x509.load_pem_x509_certificate(stored),
            )
        except ValueError:
            raise HabitudeError(
                "The federation's key is damaged. Restore a backup into a new store, or run "
                "`habitude server rekey`."
            ) from None
        assert isinstance(key, ec.EllipticCurvePrivateKey)
        return Authority(key, certificate)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.certificate.public_bytes(serialization.Encoding.DER))

    @property
    def pem(self) -> bytes:
        return self.certificate.public_bytes(_PEM)

    def issue(self, life: timedelta = SERVER_LIFE) -> tuple[bytes, bytes]:
        """A new key for a server, and its chain. The chain ends in the authority, which invites identify."""
        key = ec.generate_private_key(ec.SECP256R1())
        certificate = (
            _draft(SERVER_NAME, key, life)
            .add_extension(x509.SubjectAlternativeName([x509.DNSName(SERVER_NAME)]), False)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(self.key.public_key()), False)
            .sign(self.key, hashes.SHA256())
        )
        return _pem(key), certificate.public_bytes(_PEM) + self.pem


def new_authority() -> bytes:
    """A key and its certificate, as the store keeps them."""
    key = ec.generate_private_key(ec.SECP256R1())
    draft = _draft(_AUTHORITY_NAME, key, _AUTHORITY_LIFE)
    draft = draft.add_extension(x509.BasicConstraints(True, 0), True).add_extension(_SIGNS, True)
    return _pem(key) + draft.sign(key, hashes.SHA256()).public_bytes(_PEM)


def _draft(subject: str, key: ec.EllipticCurvePrivateKey, life: timedelta) -> x509.CertificateBuilder:
    return x509.CertificateBuilder(
        issuer_name=_name(_AUTHORITY_NAME),
        subject_name=_name(subject),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=_BEGINNING,
        not_valid_after=datetime.now(UTC) + life,
    ).add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)


def _name(common: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common)])


def _pem(key: ec.EllipticCurvePrivateKey) -> bytes:
    return key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
