"""An SMTP server on loopback that demands STARTTLS and a password, until its input closes.

Prints its port, and then each message as a line of JSON. Usage: mail_server.py AUTHORITY_FILE USER PASSWORD
"""

import asyncio
import email
import email.policy
import json
import ssl
import sys

import trustme
from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session


class Printer:
    async def handle_DATA(self, _server: SMTP, _session: Session, envelope: Envelope) -> str:
        message = email.message_from_bytes(envelope.original_content, policy=email.policy.default)
        text, html = (message.get_body([form]).get_content() for form in ("plain", "html"))
        headers = {"subject": message["Subject"], "bcc": message["Bcc"]}
        print(json.dumps({"recipients": envelope.rcpt_tos, "text": text, "html": html, **headers}), flush=True)
        return "250 OK"


def authenticate(_server: SMTP, _session: Session, _envelope: Envelope, _how: str, given: LoginPassword) -> AuthResult:
    return AuthResult(success=[given.login.decode(), given.password.decode()] == sys.argv[2:], handled=False)


async def serve() -> None:
    authority = trustme.CA()
    authority.cert_pem.write_to_path(sys.argv[1])
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("0.0.0.0").configure_cert(tls)

    def session() -> SMTP:
        strict = {"require_starttls": True, "auth_required": True, "authenticator": authenticate}
        return SMTP(Printer(), hostname="localhost", tls_context=tls, **strict)

    server = await asyncio.get_running_loop().create_server(session, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)


asyncio.run(serve())
