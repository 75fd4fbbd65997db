"""A real SMTP server on loopback, which records what it is told."""
import hmac
import socket
import ssl
import subprocess

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

USER = "nightly"
PASSWORD = "s3cret/#@:pw"
TOKEN = "s3cret." + "e" * 600


def make_certificate(folder, name, valid_for):
    """A self-signed certificate and its key, in one file."""
    path = folder / f"{name}.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-days", "2", "-subj", f"/CN={name}",
                    "-addext", f"subjectAltName={valid_for}", "-keyout", path, "-out", path],
                   check=True, capture_output=True)
    return path


class MailServer:
    """`tls` is None, "starttls" or "smtps". `refusals` answer the first recipients given.
    `mechanisms` are the ways to log in that it offers."""

    def __init__(self, tls=None, certificate=None, refusals=(), mechanisms="LOGIN PLAIN"):
        self.mechanisms = mechanisms
        self.refusals = list(refusals)
        self.recipients_tried = 0
        self.logins = []
        self.received = []
        self.encrypted = []
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER) if tls else None
        if context:
            context.load_cert_chain(certificate)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"{'smtps' if tls == 'smtps' else 'smtp'}://127.0.0.1:{port}"
        # It offers a login without TLS too, so that only the client can hold the password back.
        self.controller = Controller(
            self, hostname="127.0.0.1", port=port, server_hostname="localhost", ready_timeout=60,
            ssl_context=context if tls == "smtps" else None,
            tls_context=context if tls == "starttls" else None,
            authenticator=self.authenticate, auth_require_tls=False)

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.controller.stop()

    def authenticate(self, _server, _session, _envelope, _mechanism, given):
        login = (given.login.decode(), given.password.decode())
        self.logins.append(login)
        if login in ((USER, PASSWORD), (f"{USER}@example.com", PASSWORD)):
            return AuthResult(success=True)
        return AuthResult(success=False, handled=False, message=f"535 5.7.8 not {login[1]}")

    async def auth_XOAUTH2(self, server, _arguments):
        given = await server.challenge_auth("")
        self.logins.append("XOAUTH2")
        return AuthResult(success=given == f"user={USER}\1auth=Bearer {TOKEN}\1\1".encode(),
                          handled=False)

    async def auth_CRAM__MD5(self, server, _arguments):
        given = await server.challenge_auth("<1@localhost>")
        self.logins.append("CRAM-MD5")
        digest = hmac.new(PASSWORD.encode(), b"<1@localhost>", "md5").hexdigest()
        return AuthResult(success=given == f"{USER} {digest}".encode(), handled=False)

    async def handle_EHLO(self, _server, session, _envelope, hostname, responses):
        session.host_name = hostname
        return [f"250-AUTH {self.mechanisms}" if line.startswith("250-AUTH") else line
                for line in responses]

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        self.recipients_tried += 1
        if self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, _session, envelope):
        self.received.append(envelope)
        self.encrypted.append(server.transport.get_extra_info("ssl_object") is not None)
        return "250 OK"
