"""A client that keeps its connection to the gateway, as an avatar's program does."""

import http.client
import json
from typing import Any

from harness import Deployment


class Api:
    def __init__(self, deployment: Deployment, token: str) -> None:
        self.connection = http.client.HTTPConnection(deployment.url.removeprefix("http://"))
        self.headers = {"Authorization": f"Bearer {token}"}

    def call(self, method: str, path: str, body: object = None) -> Any:
        text = json.dumps(body) if body else None
        self.connection.request(method, f"/api/v1{path}", text, self.headers)
        response = self.connection.getresponse()
        reply = json.load(response)
        assert response.status < 300, reply
        return reply

    def enter(self, lab: str, name: str) -> None:
        self.call("PUT", f"/labs/{lab}/avatars/{name}", {"kind": "remote"})
