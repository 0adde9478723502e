"""Ask an OpenAI-compatible server. Texts go to its address alone: never through a proxy, nor after a redirect."""

import os
import re
import time
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import msgspec
import requests
from urllib3.exceptions import HTTPError

from ontology.errors import StormChainError

# Not OPENAI_API_KEY, which is often set, and would then go to whatever server was named.
KEY_VARIABLE = "STORMCHAIN_LLM_KEY"

_MOST_BYTES = 1_000_000
_JSON = re.compile(r"(?s)\A[^[{]*+(.*[\]}])")


class NoAnswer(Exception):
    """One request failed, and the next may not."""


class Unreachable(NoAnswer):
    """The server, and not its model, failed."""


class Server:
    def __init__(self, url: str, model: str | None = None, *, timeout: float) -> None:
        self.url, self._model, self._timeout = _base(url), model, timeout
        self._session = requests.Session()
        self._session.trust_env = False
        if key := os.environ.get(KEY_VARIABLE, "").strip():
            if not re.fullmatch(r"[!-~]+", key):
                raise StormChainError(f"{KEY_VARIABLE} holds a space or a character that no key has. Set it again.")
            self._session.headers["Authorization"] = f"Bearer {key}"

    def close(self) -> None:
        self._session.close()

    @cached_property
    def model(self) -> str:
        """The one that was named, or else the server's only one. A server that lists none may need no name."""
        names = [self._model] if self._model else []
        with suppress(NoAnswer, LookupError, TypeError):
            names = names or [str(model["id"]) for model in self._request("GET", "models")["data"]]
        if len(names) > 1:
            raise StormChainError(f"Give --llm-model: {self.url} has {len(names)}, such as {', '.join(names[:3])}.")
        return names[0] if names else "default"

    def ask(self, instructions: str, material: str) -> list[Any]:
        """The items of the JSON list in the model's reply, whether or not a fence or an object is around it."""
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": material}]
        reply = self._request("POST", "chat/completions", {"model": self.model, "messages": messages, "temperature": 0})
        try:
            content = reply["choices"][0]["message"]["content"]
            answer = msgspec.json.decode(_JSON.findall(content.rpartition("</think>")[2])[0])
            [items] = [v for v in answer.values() if isinstance(v, list)] if isinstance(answer, dict) else [answer]
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
            raise NoAnswer("its reply held no list in JSON") from None
        return list(items)

    def _request(self, method: str, path: str, body: object = None) -> Any:
        deadline, content = time.monotonic() + self._timeout, b""
        try:
            with self._session.request(
                method, f"{self.url}/{path}", json=body, timeout=self._timeout, allow_redirects=False, stream=True
            ) as response:
                self._check(response.status_code)
                while part := response.raw.read1(_MOST_BYTES, decode_content=True):
                    content += part
                    if len(content) > _MOST_BYTES or time.monotonic() > deadline:
                        raise Unreachable("its reply did not end")
            return msgspec.json.decode(content)
        except requests.ReadTimeout:
            raise Unreachable(f"it took over {self._timeout:g} s") from None
        except (requests.RequestException, HTTPError) as error:
            raise Unreachable(f"the connection failed ({type(error).__name__})") from None
        except (ValueError, RecursionError):
            raise NoAnswer("its reply was not JSON") from None

    def _check(self, status: int) -> None:
        if status in (401, 403):
            raise StormChainError(f"{self.url} refused the request (HTTP {status}). Put its key in {KEY_VARIABLE}.")
        if 300 <= status < 400:
            raise StormChainError(f"{self.url} redirects, and texts are sent nowhere else. Give the final address.")
        if status != 200:
            raise Unreachable(f"it answered HTTP {status}")


def _base(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise StormChainError("Give the language model's address in full, as in http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query:
        raise StormChainError(
            f"Give the language model's address with no password or query. A key goes in {KEY_VARIABLE}."
        )
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/chat/completions') or '/v1'}"
