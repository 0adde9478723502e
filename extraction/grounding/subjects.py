"""Events of another subject, in a text that only touches on weather: a road accident, a drive to sort rubbish."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from extraction.grounding.passage import Passage

OF_A_DISASTER = re.compile("[雨洪汛涝灾淹]|台风|水毁|被困|救援")
_OTHER_CAUSE = re.compile(
    "交通事故|车祸|追尾|自燃|火灾|爆炸|地震|机械故障|故障[客货轿小]车|爆燃|计重设备|事故已撤|因[^，。,]{0,8}施工"
)
_LOG_ENTRY = re.compile(r"\s*\d{1,2}[时:：]\d\d")
# What an accident brings about, in a bulletin that also lists the weather's closures.
_BLAMED = re.compile("因[^，。,；;雨洪汛涝灾淹风水]{0,6}事故[，,]?[^。；;雨洪汛涝灾淹风水树]{0,40}(?=[，。,；;])")
_FLOODING = re.compile("[洪汛涝灾淹]")
_WEATHER = re.compile("[雨洪汛涝灾淹风水]")
_SHORT, _HEADLINE, _FAR, _JUST_BEFORE = 200, 100, 150, 50


def off_subject(passage: Passage) -> Iterator[int]:
    """A short post may leave the storm unsaid. A long one opens with it, or else tells of weather only in part."""
    text, spans = passage.text, passage.spans
    weather = [span.start for span in spans if span.element in ("hazard", "name")]
    is_on_subject = len(text) <= _SHORT or bool(weather and weather[0] < _HEADLINE)
    if not (is_on_subject or OF_A_DISASTER.search(text, 0, _HEADLINE)):
        wet = sorted([*weather, *(word.start() for word in _FLOODING.finditer(text))])
        for index, span in enumerate(spans):
            if span.kind and bisect_left(wet, span.start - _FAR) == bisect_left(wet, span.end + _FAR):
                yield index
    for blame in _BLAMED.finditer(text) if "事故" in text else ():
        yield from (n for n, span in enumerate(spans) if blame.start() < span.start < blame.end())
    if _OTHER_CAUSE.search(text):
        for start, indexes in passage.sentences:
            end = spans[indexes[-1]].end
            if _OTHER_CAUSE.search(text, start, end) and not _WEATHER.search(text, start, end):
                since = start if _LOG_ENTRY.match(text, start) else start - _JUST_BEFORE
                follows_weather = bisect_left(weather, since) < bisect_left(weather, end)
                yield from (n for n in indexes if not follows_weather or _OTHER_CAUSE.search(passage.quote(n)))
