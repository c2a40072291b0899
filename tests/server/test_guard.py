import gzip

import pytest

from stook.server.guard import LARGEST_BODY
from stook.server.listening import Address

TOKEN = "a+token/for+tésts=="


@pytest.fixture(scope="module")
def guarded(serving, saved):
    with serving(saved(), TOKEN) as client:
        yield client


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "localhost.other.test"}, 403),
        ({"Host": "["}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9001"}, 403),
        ({"Origin": "https://other.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_host_and_origin_are_checked(client, headers, status):
    response = client.get("/api/clusters", headers=headers)
    assert response.status_code == status
    assert response.headers["x-frame-options"] == "DENY"


def test_a_form_cannot_edit(client):
    response = client.post("/api/edits", content='{"action": "undo"}', headers={"Content-Type": "text/plain"})
    assert response.status_code == 415


def test_a_compressed_body_is_refused_as_such(client):
    headers = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
    response = client.post("/api/assign", content=gzip.compress(b'{"texts": []}'), headers=headers)
    assert (response.status_code, response.headers["accept-encoding"]) == (415, "identity")


def test_an_offer_of_http_2_is_passed_over_quietly(client, folder):
    assert client.get("/api/summary", headers={"Connection": "Upgrade", "Upgrade": "h2c"}).status_code == 200
    assert "WARNING" not in (folder / "log.txt").read_text()


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_large_body_is_refused(client, is_chunked):
    def post(size):
        body = b'{"texts": ["refund"]}'.ljust(size)
        content = iter([body[:1000], body[1000:]]) if is_chunked else body
        return client.post("/api/assign", content=content, headers={"Content-Type": "application/json"})

    assert post(LARGEST_BODY).status_code == 200
    refused = post(LARGEST_BODY + 1)
    assert refused.status_code == 413
    assert "16 MiB" in refused.json()["detail"]


@pytest.mark.parametrize("path", ["/", "/?token=wrong", "/openapi.json", f"/api/clusters?token={TOKEN}"])
def test_a_token_is_needed_everywhere(guarded, path):
    missing, wrong = guarded.get(path), guarded.get(path, headers={"Authorization": "Bearer wröng".encode()})
    assert (missing.status_code, wrong.status_code) == (401, 401)
    assert missing.headers["www-authenticate"] == 'Bearer realm="stook"'
    assert wrong.headers["www-authenticate"] == 'Bearer realm="stook", error="invalid_token"'


def test_the_token_admits_any_host_but_no_other_origin(guarded):
    headers = {"Authorization": f"bearer {TOKEN}".encode(), "Host": "stook.test"}
    assert guarded.get("/api/clusters", headers=headers).status_code == 200
    assert guarded.get("/api/clusters", headers={**headers, "Origin": "https://other.test"}).status_code == 403


def test_a_link_trades_the_token_for_a_cookie(guarded):
    response = guarded.get(f"/?token={TOKEN}", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"})
    status = guarded.get("/api/clusters").status_code
    guarded.cookies.clear()
    assert (response.status_code, response.headers["location"], status) == (303, "./", 200)
    cookie = response.headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    assert TOKEN not in cookie


@pytest.mark.parametrize("ip", ["0.0.0.0", "::", "192.0.2.1"])
def test_any_address_but_loopback_gets_a_token(ip):
    address = Address(ip, ip, 8000)
    assert len(address.token("")) >= 32
    assert address.token(None) != address.token(None)
    assert address.token(TOKEN) == TOKEN
    assert Address("::1", "::1", 8000).token(None) is None
    assert Address("::1", "::1", 8000).url == "http://[::1]:8000/"
