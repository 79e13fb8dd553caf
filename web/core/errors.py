"""Why a request cannot be done. The text is for the person who asked."""


class RefusalError(Exception):
    status = 400

    def __init__(self, cause: str, *, field: str | None = None) -> None:
        super().__init__(cause)
        self.field = field  # The form field at fault, if it is just one.


class NotLoggedInError(RefusalError):
    status = 401


class ForbiddenError(RefusalError):
    status = 403


class NotFoundError(RefusalError):
    status = 404


class ConflictError(RefusalError):
    status = 409


class TooFastError(RefusalError):
    status = 429

    def __init__(self, cause: str, wait_s: int) -> None:
        super().__init__(cause)
        self.wait_s = wait_s
