from tests.web.courses.teaching import done
from tests.web.harness import words


def test_the_course_page_tells_of_comments_until_their_student_opens_them(course, zoe):
    classmate, number = course.add("max"), course.assign().submit(zoe)
    for text in ("Why?", "Good."):
        done(course.post(f"/submissions/{number}/comments", line="1", text=text))
    course.lecturer.get(f"/submissions/{number}")
    page = zoe.get(course.url)
    assert "2 new comments" in words(page)
    assert f'href="/submissions/{number}#comments"' in page.text
    assert "new comment" not in words(classmate.get(course.url))
    zoe.get(f"/submissions/{number}")
    assert "new comment" not in words(zoe.get(course.url))
    done(course.post(f"/submissions/{number}/comments", line="1", text="Also"))
    assert "1 new comment" in words(zoe.get(course.url))
