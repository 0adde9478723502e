"""Ask an online geocoder for one address at a time, within its rate limit."""

from time import monotonic, sleep

import requests

from extraction.records import Place
from kg.places.geocoders.services import Match, Service, Trouble
from ontology.errors import StormChainError

_TIMEOUT, _TRIES = 10, 6
_LONGEST_ADDRESS = 84  # bytes, which is Baidu's limit


class Client:
    def __init__(self, service: Service, key: str, *, per_second: float) -> None:
        self._service, self._key, self._gap = service, key, 1 / per_second
        self._session = requests.Session()
        self._free_at = 0.0

    def close(self) -> None:
        self._session.close()

    def matches(self, place: Place, address: list[str]) -> list[Match]:
        """`address` has the names from the province down. The broadest give way if it is too long."""
        tails = ("".join(address[start:]) for start in range(len(address)))
        fitting = next((tail for tail in tails if len(tail.encode()) <= _LONGEST_ADDRESS), None)
        if not fitting:
            return []
        query = self._service.query(fitting, place.city or place.county or place.province or "", self._key)
        for attempt in range(_TRIES):
            sleep(max(self._free_at - monotonic(), 0))
            reply = self._ask(query)
            self._free_at = monotonic() + self._gap
            if isinstance(reply, list):
                return reply
            if reply[0] is not Trouble.BUSY:
                break
            self._free_at += self._gap * 3**attempt  # the waits add up to the minute that a service may shut a key out
        raise StormChainError(self._advice(*reply))

    def _ask(self, query: dict[str, str]) -> list[Match] | tuple[Trouble, str]:
        # The errors of requests quote the URL, which holds the key, so none is passed on.
        try:
            response = self._session.get(self._service.url, params=query, timeout=_TIMEOUT, allow_redirects=False)
        except requests.RequestException:
            raise StormChainError(
                f"Cannot reach {self._service.title}. Check the network, and run this again."
            ) from None
        if response.status_code != 200:
            is_passing = response.status_code == 429 or response.status_code >= 500
            return Trouble.BUSY if is_passing else Trouble.REFUSED, f"HTTP {response.status_code}"
        try:
            return self._service.read(response.json())
        except (ValueError, KeyError, TypeError, AttributeError):
            raise StormChainError(f"{self._service.title} gave a reply that is no geocoder's. Check the URL.") from None

    def _advice(self, trouble: Trouble, code: str) -> str:
        title, variable = self._service.title, self._service.key_variable
        return {
            Trouble.BUSY: f"{title} stays busy ({code}). Run this again later, with a lower --per-second.",
            Trouble.QUOTA: f"The key's quota at {title} is used up ({code}). Run this again when it renews.",
            Trouble.REFUSED: f"{title} refused the request ({code}). Check that {variable} is a web service key.",
        }[trouble]
