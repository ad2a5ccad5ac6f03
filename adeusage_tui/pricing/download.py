"""Fetches one file within limits of size and time."""

import time

MOST_BYTES = 64 * 2**20
SILENCE_SECONDS = 10.0
MOST_SECONDS = 30.0


def download(url: str, most_bytes: int = MOST_BYTES) -> bytes:
    """Raises OSError with a cause that is fit to show. The size is counted after decompression."""
    import httpx2

    deadline = time.monotonic() + MOST_SECONDS
    body = bytearray()
    try:
        with httpx2.stream("GET", url, timeout=SILENCE_SECONDS, follow_redirects=True) as response:
            if response.status_code != httpx2.codes.OK:
                raise OSError(f"the server answered {response.status_code}")
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > most_bytes:
                    raise OSError(f"the answer is larger than {most_bytes // 2**20} MiB")
                if time.monotonic() > deadline:
                    raise OSError("the server is too slow")
    except httpx2.TimeoutException as error:
        raise OSError("the server is too slow") from error
    except httpx2.ConnectError as error:
        raise OSError(f"no connection: {error}") from error
    except (httpx2.ReadError, httpx2.RemoteProtocolError) as error:
        raise OSError("the answer was cut off") from error
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:  # ValueError: an unknown kind of proxy
        raise OSError(str(error)) from error
    return bytes(body)
