"""A proxy in front of a site, which can be told to answer in the site's place."""

import re
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3

CUT = "the site's answer, cut short"
_PASSED = ("authorization", "content-type", "idempotency-key")


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        faults = (each for path, each in self.server.faults.items() if re.search(path, self.path))
        fault = next((each.pop(0) for each in faults if each), None)
        if fault in (None, CUT):
            headers = {k: v for k, v in self.headers.items() if k.lower() in _PASSED}
            url = self.server.site_url + self.path
            answer = urllib3.request(self.command, url, body=body, headers=headers)
            status, content = answer.status, answer.data
        else:
            status, content = fault
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Location", "/login")
        self.send_header("Retry-After", "3600")
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if fault == CUT else content)

    do_GET = do_POST = do_PUT = relay

    def log_message(self, *_):
        pass


@contextmanager
def proxy_to(site_url, certificate_and_key=None):
    """`faults` maps a pattern for the path to its next answers: `CUT`, or a status and a body."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as proxy:
        proxy.site_url, proxy.faults = site_url, {}
        proxy.url = f"http://127.0.0.1:{proxy.server_port}"
        if certificate_and_key:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate_and_key)
            proxy.socket = context.wrap_socket(proxy.socket, server_side=True)
            proxy.url = f"https://localhost:{proxy.server_port}"
        threading.Thread(target=proxy.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
