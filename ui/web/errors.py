"""Every error that the server gives has one form: {"detail": …}."""

import json

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from assistant.errors import DiskError, LeadlineError, NotFound, OverLimit, describe

STATUSES = {NotFound: 404, OverLimit: 429, DiskError: 507}


def error_response(detail: object, status: int) -> Response:
    # In ASCII, since what it quotes of the request may be no valid Unicode.
    return Response(json.dumps({"detail": detail}), status, media_type="application/json")


def explain_errors(app: FastAPI) -> None:
    for kind in (LeadlineError, OSError, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)


def _explain(_request: Request, error: Exception) -> Response:
    if isinstance(error, LeadlineError):
        return error_response(str(error), next((n for kind, n in STATUSES.items() if isinstance(error, kind)), 400))
    if isinstance(error, OSError):
        return error_response(describe(error), 507)
    if isinstance(error, RequestValidationError):  # Without the input, which may be NaN, bytes or very long.
        return error_response([{key: fault[key] for key in ("type", "loc", "msg")} for fault in error.errors()], 422)
    return error_response("Leadline met an error of its own. The server's log says where.", 500)
