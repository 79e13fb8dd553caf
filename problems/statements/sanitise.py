"""The last step for every format: only harmless markup stays, and it loads only our own files."""

import re

import nh3

from problems.statements.resources import Resources

_HTML_TAGS = """a abbr b blockquote br caption cite code dd del details div dl dt em figcaption
    figure h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp section small span strong sub
    summary sup table tbody td tfoot th thead tr u ul var center tt"""
_MATHML_TAGS = """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom
    mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder
    munderover"""
_MATHML_ATTRIBUTES = """accent accentunder columnspan depth display displaystyle fence form height
    largeop linethickness lspace mathvariant maxsize minsize movablelimits notation rowspan rspace
    scriptlevel separator stretchy style symmetric voffset width"""
_ATTRIBUTES = {
    "a": {"href", "title", "id"},
    "abbr": {"title"},
    "div": {"align"},
    "p": {"align"},
    "img": {"src", "alt", "title", "width", "height"},
    "li": {"id"},
    "ol": {"start", "type"},
    "td": {"colspan", "rowspan", "align", "style"},
    "th": {"colspan", "rowspan", "align", "style"},
    **{tag: set(_MATHML_ATTRIBUTES.split()) for tag in _MATHML_TAGS.split()},
}
_STYLES = """text-align justify-items color padding-left padding-right padding-top padding-bottom
    margin-left border-left border-right border-top border-bottom math-depth math-style width"""
_CLASSES = {"figure": {"illustration"}, "section": {"footnotes"}}
_EMBEDDED_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,")
_HAS_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")


def sanitise(html: str, resources: Resources) -> str:
    def picture_address(value: str) -> str | None:
        if _EMBEDDED_PICTURE.match(value):
            return value
        if _HAS_SCHEME.match(value):
            resources.note(f"the picture {value[:80]} is not shown; put a copy in the package")
        elif name := resources.find_picture(value):
            return resources.file_url(name)
        else:
            resources.note(f"the picture {value[:80]} is missing, or not PNG, JPEG, SVG or GIF")
        return None

    def link_address(value: str) -> str | None:
        if re.match(r"(?i)https?://|mailto:|#", value):
            return value
        name = None if _HAS_SCHEME.match(value) else resources.find(value)
        return resources.file_url(name) if name else None

    def filter_attribute(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return picture_address(value.strip()) if tag == "img" else None
        if attribute == "href":
            return link_address(value.strip()) if tag == "a" else None
        if attribute == "id":  # Any other could stand in for an element of the page around it.
            return value if re.fullmatch(r"fn(ref)?[0-9:]+", value) else None
        return value

    # The page has its own first-level heading.
    html = re.sub(r"(?i)<(/?)h1\b", r"<\1h2", html)
    return nh3.clean(
        html,
        tags={*_HTML_TAGS.split(), *_MATHML_TAGS.split()},
        clean_content_tags={"script", "style", "title", "annotation", "noscript"},
        attributes=_ATTRIBUTES,
        attribute_filter=filter_attribute,
        allowed_classes=_CLASSES,
        filter_style_properties=set(_STYLES.split()),
        url_schemes={"http", "https", "mailto", "data"},
    )
