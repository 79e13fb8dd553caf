from tests.web.courses.conftest import course, zoe

__all__ = ["course", "zoe"]
