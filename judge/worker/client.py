"""The worker's side of `judge.protocol`."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path

import urllib3
from pydantic import BaseModel

from judge.protocol import PREFIX, ChoreClaim, ChoreJob, Claim, Job, TrialClaim, TrialJob
from problems.store import CHUNK_BYTES, FileStore

_TIMEOUT = urllib3.Timeout(connect=5, read=30)
# Once more at once, for a kept connection that the server has just closed.
_RETRY = urllib3.Retry(total=1, allowed_methods=None, redirect=False)


class ServerDownError(Exception):
    """Worth trying again later."""


class ServerRefusedError(Exception):
    """Trying again would not help."""


class SupersededError(Exception):
    """The work has been given to another attempt, or is no longer wanted."""


class ServerClient:
    def __init__(self, server_url: str, worker_token: str) -> None:
        self.server_url = server_url.rstrip("/")
        self._worker_token = worker_token
        headers = {"Authorization": f"Bearer {worker_token}", "Content-Type": "application/json"}
        self._pool = urllib3.PoolManager(
            headers=headers, maxsize=2, timeout=_TIMEOUT, retries=_RETRY
        )

    def for_new_process(self) -> "ServerClient":
        return ServerClient(self.server_url, self._worker_token)

    def post(self, path: str, body: BaseModel) -> bytes:
        with self._request("POST", path, body.model_dump_json().encode()) as response:
            return response.read()

    def claim(self, claim: Claim) -> Job | None:
        answer = self.post("claims", claim)
        return Job.model_validate_json(answer) if answer else None

    def claim_chore(self, worker: str) -> ChoreJob | None:
        answer = self.post("chores/claims", ChoreClaim(worker=worker))
        return ChoreJob.model_validate_json(answer) if answer else None

    def claim_trial(self, claim: TrialClaim) -> TrialJob | None:
        answer = self.post("trials/claims", claim)
        return TrialJob.model_validate_json(answer) if answer else None

    def upload(self, digest: str, content: bytes) -> None:
        with self._request("PUT", f"files/{digest}", content) as response:
            response.read()

    def download(self, digest: str) -> Iterator[bytes]:
        with self._request("GET", f"files/{digest}") as response:
            yield from response.stream(CHUNK_BYTES)

    @contextmanager
    def _request(
        self, method: str, path: str, body: bytes | None = None
    ) -> Iterator[urllib3.BaseHTTPResponse]:
        url = f"{self.server_url}{PREFIX}/{path}"
        try:
            response = self._pool.request(method, url, body=body, preload_content=False)
            if response.status >= HTTPStatus.MULTIPLE_CHOICES:
                said = response.read()[:300].decode(errors="replace").strip()
                cause = f"{url} answered {response.status}: {said}"
                if response.status == HTTPStatus.CONFLICT:
                    raise SupersededError(cause)
                is_passing = response.status >= HTTPStatus.INTERNAL_SERVER_ERROR
                raise ServerDownError(cause) if is_passing else ServerRefusedError(cause)
            yield response
        except urllib3.exceptions.HTTPError as error:
            raise ServerDownError(f"{self.server_url} is out of reach: {error}") from error


class FetchingStore(FileStore):
    """A cache of the server's files. Each is checked when it is read, and fetched if need be."""

    def __init__(self, root: Path, client: ServerClient) -> None:
        super().__init__(root, durable=False)
        self._client = client
        self._cache = FileStore(root, durable=False)  # The same folder, with no fetching.

    def __contains__(self, digest: str) -> bool:
        return digest in self._cache

    def path(self, digest: str) -> Path:
        if digest not in self:
            self._fetch(digest)
        return self._cache.path(digest)

    def add_chunks(self, chunks: Iterable[bytes], expected_digest: str | None = None) -> str:
        return self._cache.add_chunks(chunks, expected_digest)

    def read(self, digest: str) -> bytes:
        with suppress(FileNotFoundError):
            content = super().read(digest)
            if hashlib.sha256(content).hexdigest() == digest:
                return content
        self._fetch(digest)
        return super().read(digest)

    def _fetch(self, digest: str) -> None:
        self.add_chunks(self._client.download(digest), expected_digest=digest)
