"""The site under gunicorn, with the sweep beside it."""

import socket
import threading

from flask import Flask
from gunicorn.app.base import BaseApplication

from web.app import JOB_QUEUES, create_app
from web.core.settings import Settings
from web.jobs.sweep import run_sweeper

THREADS = 16


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self._settings, self._listener = settings, listener
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._listener.fileno()}",
            "worker_class": "gthread",
            "workers": self._settings.web_processes,
            "threads": THREADS,
            "keepalive": 30,
            "graceful_timeout": 1,
            "loglevel": "warning",
            "preload_app": True,
            "control_socket_disable": True,
            "post_worker_init": self._start_sweeper,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return create_app(self._settings)

    def _start_sweeper(self, _worker: object) -> None:
        arguments = (self._settings, JOB_QUEUES, threading.Event())
        threading.Thread(target=run_sweeper, args=arguments, name="sweep", daemon=True).start()
