"""Redis over TLS."""

import pytest
from kombu import pools
from kombu.exceptions import OperationalError

from adjudge.broker import check_broker_url
from adjudge.errors import CommandError
from judge.queue import create_celery, wake_worker
from tests.running_site import RunningSite
from tests.servers import free_port, make_certificate, redis_server, wait_until


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    certificate, key = make_certificate(tmp_path_factory.mktemp("tls"))
    port = free_port()
    command = ["redis-server", "--save", "", "--tls-port", port, "--tls-auth-clients", "no"]
    with redis_server([*command, "--tls-cert-file", certificate, "--tls-key-file", key]) as server:
        server.url_of = lambda rest: "rediss://" + rest.format(port=port, ca=certificate)
        yield server


@pytest.mark.parametrize(
    ("rest", "refusal"),
    [
        ("localhost:{port}/0", "self.signed"),
        ("localhost:{port}/0?ssl_check_hostname=false", "self.signed"),
        ("127.0.0.1:{port}/0?ssl_ca_certs={ca}", "mismatch"),
        ("localhost:{port}/0?ssl_ca_certs={ca}", None),
        ("127.0.0.1:{port}/0?ssl_ca_certs={ca}&ssl_check_hostname=false", None),
        ("127.0.0.1:{port}/0?ssl_cert_reqs=none", None),
        ("127.0.0.1:{port}/0?ssl_cert_reqs=CERT_NONE", None),
    ],
)
def test_the_certificate_is_checked_unless_the_url_says_not_to(broker, tmp_path, rest, refusal):
    broker.client.flushall()
    pools.reset()  # They are shared by address, whatever the TLS options.
    check_broker_url(broker.url_of(rest))
    with create_celery(broker.url_of(rest), tmp_path) as app:
        if refusal:
            with pytest.raises(OperationalError, match=refusal):
                wake_worker(app, "c")
        else:
            wake_worker(app, "c")
    assert broker.client.llen("judge-c") == (0 if refusal else 1)


def test_site_and_worker_name_a_refused_certificate_and_use_a_trusted_one(broker, tmp_path):
    site = RunningSite(tmp_path)

    def both_name_it():
        lines = [each for each in site.log.read_text().splitlines() if "VERIFY_FAILED" in each]
        return all(any(words in each for each in lines) for words in ("will wait", "tried again"))

    with site.serving("--workers", 1, broker_url=broker.url_of("localhost:{port}/0")):
        waiting = site.submit("boardcovering", "python3", "print()")
        wait_until(both_name_it, "the log")
    trusting = broker.url_of("localhost:{port}/0?ssl_ca_certs={ca}")
    with site.serving("--workers", 1, broker_url=trusting):
        assert site.result(waiting)["verdict"] == "WA"
    assert "Traceback" not in site.log.read_text()


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("amqps://me:hunter2@localhost/", "should look like"),
        ("redis://:hunter2/x@localhost/0", "%2F"),
        ("rediss://:hunter2@localhost/0?ssl_cert_reqs=yes", "required or none"),
        ("rediss://:hunter2@localhost/0?ssl_ca=x", "options' names"),
        ("rediss://:hunter2@localhost/0?ssl_ca_certs=lost.pem", "no lost.pem"),
    ],
)
def test_a_mistyped_url_is_refused_without_its_password(url, cause):
    with pytest.raises(CommandError, match=cause) as refusal:
        check_broker_url(url)
    assert "hunter2" not in str(refusal.value)
