import pytest

import verify
from tests.posts.reports import Read


@pytest.fixture
def check(saved):
    def run(text, name="post.md", **options):
        return Read(verify.check(saved(text, name), **options))

    return run
