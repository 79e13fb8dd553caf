"""The server's side of `judge.protocol`."""

import hmac
import re

from flask import Blueprint, Response, request, send_file

from judge.protocol import (
    NO_SUCH_FILE,
    PREFIX,
    WRONG_TOKEN,
    Attempt,
    ChoreClaim,
    Claim,
    FinalChoreReport,
    FinalReport,
    FinalTrialReport,
    Heartbeat,
    TrialClaim,
    WorkerStatus,
)
from problems.reading.listing import MAX_TOTAL_BYTES
from problems.store import CHUNK_BYTES, DamagedFileError
from web.api.bodies import answer, read_body
from web.authoring import chores
from web.context import bearer_token, db, site
from web.feedback import leases as trials
from web.refusals import NotFoundError, NotLoggedInError, RefusalError
from web.submissions import leases
from web.workers.roster import record_status

MAX_REPORT_BYTES = 64 << 20

blueprint = Blueprint("internal", __name__, url_prefix=PREFIX)


@blueprint.before_request
def require_worker() -> None:
    if not hmac.compare_digest(bearer_token().encode(), site().worker_token.encode()):
        raise NotLoggedInError(WRONG_TOKEN)
    request.max_content_length = MAX_REPORT_BYTES


@blueprint.post("/workers")
def status() -> Response:
    record_status(db(), read_body(WorkerStatus))
    return Response(status=204)


@blueprint.post("/claims")
def claim() -> Response:
    job = leases.claim(db(), site(), read_body(Claim))
    return answer(job) if job else Response(status=204)


@blueprint.get("/files/<digest>")
def file(digest: str) -> Response:
    if not re.fullmatch("[0-9a-f]{64}", digest) or digest not in site().store:
        raise NotFoundError(NO_SUCH_FILE)
    return send_file(site().store.path(digest), "application/octet-stream", conditional=False)


@blueprint.post("/judgings/<int:judging_id>/heartbeat")
def heartbeat(judging_id: int) -> Response:
    leases.renew(db(), judging_id, read_body(Heartbeat))
    return Response(status=204)


@blueprint.post("/judgings/<int:judging_id>/report")
def report(judging_id: int) -> Response:
    leases.finish(db(), site(), judging_id, read_body(FinalReport))
    return Response(status=204)


@blueprint.post("/judgings/<int:judging_id>/release")
def release(judging_id: int) -> Response:
    leases.release(db(), site(), judging_id, read_body(Attempt).attempt)
    return Response(status=204)


@blueprint.put("/files/<digest>")
def upload(digest: str) -> Response:
    request.max_content_length = MAX_TOTAL_BYTES
    try:
        site().store.add_chunks(iter(lambda: request.stream.read(CHUNK_BYTES), b""), digest)
    except DamagedFileError as error:
        raise RefusalError(str(error)) from None
    return Response(status=204)


@blueprint.post("/trials/claims")
def claim_trial() -> Response:
    job = trials.claim(db(), site(), read_body(TrialClaim))
    return answer(job) if job else Response(status=204)


@blueprint.post("/trials/<int:trial_id>/heartbeat")
def trial_heartbeat(trial_id: int) -> Response:
    trials.renew(db(), trial_id, read_body(Heartbeat))
    return Response(status=204)


@blueprint.post("/trials/<int:trial_id>/report")
def trial_report(trial_id: int) -> Response:
    trials.finish(db(), trial_id, read_body(FinalTrialReport))
    return Response(status=204)


@blueprint.post("/trials/<int:trial_id>/release")
def release_trial(trial_id: int) -> Response:
    trials.release(db(), trial_id, read_body(Attempt).attempt)
    return Response(status=204)


@blueprint.post("/chores/claims")
def claim_chore() -> Response:
    job = chores.claim(db(), site(), read_body(ChoreClaim))
    return answer(job) if job else Response(status=204)


@blueprint.post("/chores/<int:chore_id>/heartbeat")
def chore_heartbeat(chore_id: int) -> Response:
    chores.renew(db(), chore_id, read_body(Heartbeat))
    return Response(status=204)


@blueprint.post("/chores/<int:chore_id>/report")
def chore_report(chore_id: int) -> Response:
    chores.finish(db(), site(), chore_id, read_body(FinalChoreReport))
    return Response(status=204)


@blueprint.post("/chores/<int:chore_id>/release")
def release_chore(chore_id: int) -> Response:
    chores.release(db(), chore_id, read_body(Attempt).attempt)
    return Response(status=204)
