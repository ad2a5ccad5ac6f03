"""Fetches one file within limits of size and time."""

import time

MOST_BYTES = 64 * 2**20
SILENCE_SECONDS = 10.0
MOST_SECONDS = 30.0


def download(url: str, most_bytes: int = MOST_BYTES) -> bytes:
    """Raises OSError with a cause that is fit to show. The size is counted after decompression."""
    import httpx

    deadline = time.monotonic() + MOST_SECONDS
    body = bytearray()
    try:
        with httpx.stream("GET", url, timeout=SILENCE_SECONDS, follow_redirects=True) as response:
            if response.status_code != httpx.codes.OK:
                raise OSError(f"the server answered {response.status_code}")
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > most_bytes:
                    raise OSError(f"the answer is larger than {most_bytes // 2**20} MiB")
                if time.monotonic() > deadline:
                    raise OSError("the server is too slow")
    except httpx.TimeoutException as error:
        raise OSError("the server is too slow") from error
    except httpx.ConnectError as error:
        raise OSError(f"no connection: {error}") from error
    except (httpx.ReadError, httpx.RemoteProtocolError) as error:
        raise OSError("the answer was cut off") from error
    except (httpx.HTTPError, httpx.InvalidURL, ImportError) as error:  # ImportError: a SOCKS proxy is set
        raise OSError(str(error)) from error
    return bytes(body)
