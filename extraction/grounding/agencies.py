"""Which weather service a report of a cyclone comes from."""

import re

# The services that make their own analysis, each with its spellings. A local office passes one of theirs on.
_CENTRES = {
    "中央气象台": "中央气象台|国家气象中心|中国气象局|中央台|CMA|NMC",
    "日本气象厅": "日本气象厅|JMA",
    "联合台风警报中心": "联合台风警报中心|JTWC",
    "香港天文台": "香港天文台|^天文台|HKO",
    "澳门气象局": "澳门.{0,6}气象局",
    "台湾气象署": "台湾.{0,6}气象[局署]|中央气象[局署]|CWB|CWA",
    "韩国气象厅": "韩国气象[厅局]|KMA",
    "菲律宾气象局": "菲律宾.{0,10}(?:气象|天文)|PAGASA",
}
_CENTRE = re.compile("|".join(f"({spellings})" for spellings in _CENTRES.values()))
_WEATHER_OFFICE = re.compile("气象|天文台|飓风中心|台风中心|预报[台中]")


def agency_of(organization: str) -> str | None:
    """The standard name of a weather service, and None for any other organisation."""
    if centre := _CENTRE.search(organization):
        return list(_CENTRES)[(centre.lastindex or 1) - 1]
    return organization if _WEATHER_OFFICE.search(organization) else None


def is_centre(agency: str | None) -> bool:
    return agency in _CENTRES
