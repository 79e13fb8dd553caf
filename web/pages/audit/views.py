from flask import Blueprint, render_template

from web.http.context import db, require_staff
from web.pages.paging import PAGE_SIZE, numbered_page, page_offset
from web.stats.audit_log import read_log

blueprint = Blueprint("audit", __name__, template_folder="templates")


@blueprint.get("/staff/log")
def log() -> str:
    require_staff()
    page = numbered_page(read_log(db(), page_offset(), PAGE_SIZE + 1))
    return render_template("audit/log.html", page=page)
