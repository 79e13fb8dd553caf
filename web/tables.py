"""Every feature's tables, in one schema."""

from web import rate_limits
from web.accounts import tables as accounts
from web.audit import tables as audit
from web.authoring import tables as authoring
from web.catalog import tables as catalog
from web.columns import Base
from web.contests import tables as contests
from web.courses import tables as courses
from web.feedback import tables as feedback
from web.submissions import tables as submissions
from web.workers import tables as workers

__all__ = [
    "accounts",
    "audit",
    "authoring",
    "catalog",
    "contests",
    "courses",
    "feedback",
    "metadata",
    "rate_limits",
    "submissions",
    "workers",
]

metadata = Base.metadata
