"""The Celery side that server and workers share.

A message only says that submissions wait in a language, or that problem jobs or custom runs do.
SQL decides who gets what, so a message that is lost, late or doubled costs nothing but time.
"""

import ssl
from pathlib import Path

from celery import Celery

WAKE_TASK = "adjudge.wake"
PROBLEM_JOBS_TASK = "adjudge.chores"
CUSTOM_RUNS_TASK = "adjudge.trials"
PROBLEM_JOBS = "problem chores"  # A topic, as each language's id is.
CUSTOM_RUNS = "solver trials"
POLL_INTERVAL_S = 0.01
BROKER_TIMEOUT_S = 2


def create_celery(broker_url: str | None, data_dir: Path) -> Celery:
    """With no broker URL, messages are files in the data folder."""
    app = Celery("adjudge", set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_timeout=BROKER_TIMEOUT_S,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=1,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    if broker_url:
        app.conf.broker_url = broker_url
        if broker_url.startswith("rediss://"):
            # Given no options, kombu checks nothing. Those in the URL replace these, and then
            # redis-py checks whatever they do not turn off.
            app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
        app.conf.broker_transport_options = {
            "socket_connect_timeout": BROKER_TIMEOUT_S,
            "socket_timeout": BROKER_TIMEOUT_S,
            # A lost message costs nothing, and keeping track of them needs Redis 6.2.
            "ack_emulation": False,
        }
        return app
    messages = data_dir / "queue"
    messages.mkdir(mode=0o700, parents=True, exist_ok=True)
    app.conf.broker_url = "filesystem://localhost"
    app.conf.broker_transport = "judge.file_transport:Transport"
    app.conf.broker_transport_options = {
        "data_folder_in": str(messages),
        "data_folder_out": str(messages),
        "polling_interval": POLL_INTERVAL_S,
    }
    return app


def queue_name(topic: str) -> str:
    return {PROBLEM_JOBS: "chores", CUSTOM_RUNS: "trials"}.get(topic, f"judge-{topic}")


def wake_worker(app: Celery, topic: str) -> None:
    """Raises whatever the broker's client does when the broker is down."""
    task = {PROBLEM_JOBS: PROBLEM_JOBS_TASK, CUSTOM_RUNS: CUSTOM_RUNS_TASK}.get(topic, WAKE_TASK)
    app.send_task(task, queue=queue_name(topic))
