from adeusage_tui.core.log import MAX_LOG_BYTES, log_error


def test_the_log_is_limited_in_size(tmp_path):
    for _ in range(50):
        log_error(tmp_path / "adeusage.log", "x" * 100_000, ValueError())
    assert MAX_LOG_BYTES < sum(path.stat().st_size for path in tmp_path.iterdir()) < 3 * MAX_LOG_BYTES
