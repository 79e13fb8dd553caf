"""Every feature's tables, in one schema."""

from web.accounts import audit
from web.accounts import tables as accounts
from web.authoring import tables as authoring
from web.catalog import tables as catalog
from web.contests import tables as contests
from web.core import rate_limits
from web.core.columns import Base
from web.courses import tables as courses
from web.jobs import tables as workers
from web.runs import tables as feedback
from web.submissions import tables as submissions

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
