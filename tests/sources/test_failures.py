import pytest

from adeusage_tui.sources.kit.errors import failure


@pytest.mark.parametrize(
    ("status", "kind", "message", "shown"),
    [
        (429, "rate_limit_error", None, "429 rate_limit_error"),
        (400, None, "your prompt says: 500 secrets", "400 bad_request"),
        (None, None, '500: {"code":500}', "500 internal_server_error"),
        (None, None, "API error (status 503 Service Unavailable): later", "503 service_unavailable"),
        (None, None, '[API Error: {\\"error\\": {\\"code\\": 429', "429 too_many_requests"),
        (529, None, None, "529 error"),
        (None, None, "read 404 files", "error"),
        ("soon", "words from the prompt", {}, "error"),
    ],
)
def test_only_a_status_and_a_kind_are_kept(status, kind, message, shown):
    assert failure(status, kind, message) == shown
