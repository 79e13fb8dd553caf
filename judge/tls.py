"""What to say when a site's certificate is refused."""

import ssl

from urllib3.exceptions import HTTPError, SSLError


def refused_certificate(server: str, error: HTTPError) -> str:
    """Empty if the error has another cause."""
    reason = getattr(error, "reason", error)
    if not (isinstance(reason, SSLError) and isinstance(reason.args[0], ssl.CertificateError)):
        return ""
    return (
        f"The certificate of {server} was refused: {reason}. "
        "To trust a private authority, set SSL_CERT_FILE to the file of its certificate."
    )
