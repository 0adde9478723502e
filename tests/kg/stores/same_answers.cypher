// One query a line, on the graph of sample_graph.py.

MATCH (n) RETURN count(n)
MATCH ()-[r]->() RETURN type(r) AS t, count(*) AS n ORDER BY t
MATCH (n) RETURN n ORDER BY n.key
MATCH (n) RETURN n.key AS k, labels(n), keys(n), properties(n)
MATCH (n) UNWIND labels(n) AS label RETURN label, count(*) AS n ORDER BY n DESC, label
MATCH (n:Place) UNWIND keys(n) AS k RETURN k, count(*)
MATCH (a)-[r:INDUCES]->(b) RETURN a, r, b
MATCH (a)-[r:REPORTS]->(b) RETURN r.quote, keys(r), properties(r)
MATCH (d:Document) RETURN d.text
MATCH (d:Document) RETURN d.id, d.text ORDER BY d.text
MATCH (d:Document) WITH d.text AS t RETURN t
MATCH (d:Document) WITH d ORDER BY d.row RETURN collect(d.text)
MATCH (d:Document) WITH collect(d.text) AS ts UNWIND ts AS t RETURN t
MATCH (d:Document) RETURN DISTINCT d.text AS t, count(*) AS n
MATCH (d:Document) RETURN [d.text, d.id], {t: d.text}, d {.text, .id}
MATCH (d:Document) RETURN coalesce(d.author, d.text), size(d.text)
MATCH (d:Document) RETURN min(d.id), max(d.id), min(d.text), max(d.text)
MATCH (d:Document) RETURN d.id + d.text, d.text + '!'
MATCH (d:Document) RETURN CASE WHEN d.row > 0 THEN d.text ELSE d.text END
MATCH (d:Document) RETURN d.row, head(collect(d.text)), collect(d.text)[0]
MATCH (d:Document) WHERE d.text = '12' RETURN d.row
MATCH (d:Document) WHERE d.id = 3 RETURN d.row
MATCH (d:Document {id: 3}) RETURN d.row
MATCH (d:Document) WHERE d.text = 'true' RETURN d.row
MATCH (d:Document) WHERE d.text CONTAINS '%' RETURN d.row
MATCH (d:Document) WHERE d.text CONTAINS 'it\'s \\' RETURN d.row
MATCH (d:Document) WHERE d.text STARTS WITH 'T' RETURN d.row
MATCH (d:Document) WHERE d.text STARTS WITH '[' OR d.text ENDS WITH '行' RETURN d.row
MATCH (d:Document) WHERE d.text ENDS WITH '_' OR d.text CONTAINS 'NULL' RETURN d.row
MATCH (e:Event) WHERE e.name =~ '停电' RETURN e.key
MATCH (e:Event) WHERE e.name =~ '.雨' RETURN e.key
MATCH (e:Event) WHERE e.name =~ '.*(停电|[被受]困).*' RETURN e.key
MATCH (e:Event) WHERE e.type =~ '(?i)power\\w+' RETURN e.key
MATCH (e:Event) RETURN size(e.name), left(e.name, 1), right(e.name, 1), substring(e.name, 1), substring(e.name, 0, 2)
MATCH (e:Event) RETURN reverse(e.name), toUpper(e.type), toLower(e.type), replace(e.name, '雨', '水'), trim(' ' + e.name)
RETURN split('暴雨，大风', '，'), split('暴雨', ''), trim('　雨 '), toUpper('é'), size('🌀')
RETURN 7 / 2, -7 / 2, 7 % 2, 7.0 / 2, 2 ^ 3, 7.5 % 2, toFloat(7) / 2
MATCH (e:Event) RETURN e.sources / 2, e.sources * 1.0 / 3, e.sources % 4, -e.sources
MATCH (e:Event) RETURN sum(e.sources) / count(e), avg(e.sources), round(avg(e.sources), 2), min(e.sources), max(e.sources)
MATCH (e:Event) RETURN round(100.0 * count(e.start_time) / count(*), 1), round(2.5), round(-2.5), ceil(1.2), floor(1.8), abs(-2), sign(-3), sqrt(16)
MATCH (e:Event) RETURN stDev(e.sources), percentileCont(e.sources, 0.5), percentileDisc(e.sources, 0.5)
MATCH (e:Event) RETURN e.type, sum(e.fatalities), avg(e.fatalities), max(e.fatalities), collect(e.fatalities)
MATCH (e:Nothing) RETURN count(e), sum(e.x), collect(e.x), max(e.x)
MATCH (e:Nothing) RETURN e.name, e.type AS kind
MATCH (e:Nothing) RETURN e.name, count(*)
RETURN toInteger('12'), toInteger('12户'), toInteger(2.9), toFloat('1.5'), toFloat('x'), toString(1.0), toString(12), toBoolean('true')
MATCH (f:Figure) RETURN f.latest, f.value
MATCH (f:Figure) WHERE f.latest RETURN f.value
MATCH (f:Figure) WHERE NOT f.latest RETURN f.value
MATCH (f:Figure) WHERE f.latest = true RETURN f.value
MATCH (f:Figure) WHERE f.latest <> false AND f.value > 1 RETURN f.value
MATCH (f:Figure {latest: true}) RETURN f.value
MATCH (f:Figure) WHERE f.latest = $yes RETURN f.value
MATCH (f:Figure) WITH f ORDER BY f.as_of RETURN collect(f.latest), collect({value: f.value, latest: f.latest})
MATCH (f:Figure) WITH f.latest AS l, f.value AS v WHERE l RETURN l, v
MATCH (f:Figure) RETURN CASE WHEN f.latest THEN 'now' ELSE 'old' END, coalesce(f.partial, false), f {.latest}
MATCH (f:Figure) WHERE NOT coalesce(f.partial, false) RETURN f.latest, count(*)
MATCH (e:Event) RETURN e.key, e.sources > 5, e.start_time IS NULL, e:Hazard, e.name CONTAINS '雨', e.type IN ['Gale']
MATCH (e:Event) WITH e.sources > 5 AS big, count(*) AS n RETURN big, n
MATCH (e:Event) RETURN e.type, count(*) > 1 AS recurs
MATCH (e:Event) RETURN e.key, e.start_time ORDER BY e.start_time, e.key
MATCH (e:Event) RETURN e.key, e.fatalities AS f ORDER BY f DESC, e.key
MATCH (e:Event) WITH e ORDER BY e.fatalities, e.key LIMIT 3 RETURN e.key
MATCH (e:Event) RETURN e.name ORDER BY e.name SKIP 2 LIMIT $n
MATCH (e:Event) RETURN e.type, count(*) ORDER BY count(*) DESC, e.type
MATCH (e:Event) RETURN DISTINCT e.type ORDER BY e.type
MATCH (e:Event) RETURN count(DISTINCT e.type), size(collect(DISTINCT e.type))
MATCH (e:Event) WITH e.type AS type, count(*) AS n WHERE n > 1 RETURN type, n ORDER BY type
MATCH (e:Event)-[:PART_OF]->(d) WITH d, e ORDER BY e.sources DESC, e.key RETURN d.name, collect(e.name)[..3]
MATCH (e:Event)-[:PART_OF]->(d) WITH d, e ORDER BY e.sources DESC, e.key WITH d, collect(e)[0] AS top RETURN d.name, top.name
MATCH (e:Event)-[:PART_OF]->(d) WITH d, collect(e) AS es RETURN d.name, size(es), size([x IN es WHERE x.sources > 5])
MATCH (e:Event) WITH collect(e) AS es UNWIND es AS e MATCH (e)-[:LOCATED_IN]->(p) RETURN e.name, p.name
MATCH (e:Event) WITH count(e) AS total MATCH (h:Hazard) RETURN count(h) * 1.0 / total AS share, total
MATCH (e:Event) WITH count(e) AS total MATCH (h:Hazard) WITH total, count(h) AS n RETURN n * 1.0 / total AS share
MATCH (e:Event)-[:PART_OF]->(d) RETURN d, count(e)
MATCH (e:Event) WHERE e:Hazard OR e:Response RETURN e.key
MATCH (e:Event) WHERE NOT e:Hazard AND e:Event:Impact RETURN e.key
MATCH (e:Hazard|Response) RETURN e.key
MATCH (e:Event&!Hazard) RETURN e.key
MATCH (e) WHERE e:Gale|Rescue RETURN e.key
MATCH (e:Event) WHERE $label IN labels(e) RETURN e.key
MATCH (e:Event) WHERE any(l IN labels(e) WHERE l IN ['Gale', 'Rescue']) RETURN e.key
MATCH (e:山区受困) RETURN e.name AS 名称
MATCH (事件:Event) WHERE 事件.水深 > 1 RETURN 事件.水深, 事件.name
MATCH (e:Event) WHERE e.type IN $types RETURN e.key
MATCH (e:Event) WHERE NOT e.phase IN ['before'] RETURN e.key
MATCH (e:Event) WHERE e.phase <> 'before' RETURN e.key
MATCH (e:Event) WHERE NOT e.fatalities > 5 RETURN e.key
MATCH (e:Event) WHERE NOT (e.phase = 'before') RETURN e.key
MATCH (e:Event) WHERE $nothing IS NULL OR e.name = $nothing RETURN count(e)
MATCH (e:Event) WHERE 3 < e.sources <= 9 RETURN e.key
MATCH (e:Event) WHERE e.sources > 5 XOR e:Hazard RETURN e.key
MATCH (e:Event) WHERE e.sources > '5' RETURN e.key
MATCH (e:Event WHERE e.sources > 10) RETURN e.key
MATCH (e:Event {sources: 7.0}) RETURN e.key
MATCH (e:Event {name: $name}) RETURN e[$property]
MATCH (e:Event) RETURN e.key, CASE e.phase WHEN 'before' THEN 1 WHEN 'after' THEN 2 END, CASE WHEN e:Hazard THEN '灾害' ELSE '其他' END
MATCH (e:Event) RETURN sum(CASE WHEN e:Impact THEN 1 ELSE 0 END), count(CASE WHEN e.sources > 5 THEN e END)
MATCH (e:Event) OPTIONAL MATCH (e)-[:LOCATED_IN]->(p:Place) RETURN e.key, p.name
MATCH (e:Event) OPTIONAL MATCH (e)-[:LOCATED_IN]->(p:Place {level: 'city'}) RETURN e.key, p, labels(p)
MATCH (e:Event) OPTIONAL MATCH (e)-[r:INDUCES]->(x) WHERE r.basis = 'stated' RETURN e.key, count(x), count(r)
MATCH (e:Event) OPTIONAL MATCH (e)-[r:INDUCES]->(x:Impact) RETURN e.key, r, x.key
MATCH (e:Event) OPTIONAL MATCH (e)-[:LOCATED_IN]->(:Place)-[:WITHIN]->(q:Place) RETURN e.key, q.name
MATCH (e:Event) OPTIONAL MATCH (e)-[:INDUCES]->(x)-[:PROMPTS]->(y) RETURN e.key, x.key, y.key
MATCH (e:Event) OPTIONAL MATCH (e)<-[:INDUCES]-(c) OPTIONAL MATCH (e)-[:PROMPTS]->(r) RETURN e.key, c.key, r.key
MATCH (e:Trapped) OPTIONAL MATCH (e)-[:PROMPTS]->(r:Rescue) WITH e, r WHERE r IS NULL RETURN e.key
MATCH (e:Hazard) OPTIONAL MATCH (e)-[:INDUCES*1..3]->(x:PowerOutage) RETURN e.key, count(DISTINCT x)
MATCH (e:Event) WITH e OPTIONAL MATCH (d:Document)-[:REPORTS]->(e) RETURN e.key, count(d)
MATCH (e:Event) OPTIONAL MATCH (d:Document)-[:REPORTS]->(e) RETURN e.key, count(d)
OPTIONAL MATCH (e:Nothing) RETURN e
MATCH (e:Trapped) WHERE NOT (e)-[:PROMPTS]->(:Rescue) RETURN e.key
MATCH (e:Event) WHERE (e)-[:LOCATED_IN]->(:Place {name: '台山市'}) RETURN e.key
MATCH (e:Event) WHERE (e)-[:INDUCES {basis: 'inferred'}]->() RETURN e.key
MATCH (e:Event) WHERE NOT ()-[:INDUCES|PROMPTS]->(e) RETURN e.key
MATCH (e:Event) WHERE (e)-[:INDUCES*]->(:PowerOutage) RETURN e.key
MATCH (e:Event) WHERE exists((e)-[:PROMPTS]->()) RETURN e.key
MATCH (e:Event) WHERE EXISTS { (e)-[:PROMPTS]->(:Rescue) } RETURN e.key
MATCH (e:Event) WHERE EXISTS { MATCH (e)-[r:INDUCES]->(x) WHERE x.sources > 8 } RETURN e.key
MATCH (t:Trapped)-[:LOCATED_IN]->(p) WHERE NOT EXISTS { MATCH (:Rescue)-[:LOCATED_IN]->(p) } RETURN p.name
MATCH (t:Trapped)-[:LOCATED_IN]->(p), (t)-[:PART_OF]->(d) WHERE NOT (p)<-[:LOCATED_IN]-(:Rescue)-[:PART_OF]->(d) RETURN p.name
MATCH (e:Event) RETURN e.key, COUNT { (e)-[:INDUCES]->() }
MATCH (e:Event) WHERE COUNT { MATCH (e)-[r:INDUCES]->(x) WHERE r.basis = 'stated' } > 1 RETURN e.key
MATCH (e:Event) RETURN e.key, size([(e)-[:INDUCES]->(x) | x]), [(e)-[:LOCATED_IN]->(p) | p.name]
MATCH (e:Event) RETURN e.key, [(e)-[r:PROMPTS]->(x:Response) WHERE r.basis = 'stated' | x.name]
MATCH (e:Event) RETURN e.key, COLLECT { MATCH (e)-[:LOCATED_IN]->(p) RETURN p.name }
MATCH p = (:Typhoon)-[:INDUCES*]->(:PowerOutage) RETURN p
MATCH p = (:Typhoon)-[:INDUCES*1..5]->(:PowerOutage) RETURN [n IN nodes(p) | n.name], length(p)
MATCH p = (:Typhoon)-[:INDUCES|PROMPTS*]->(x) RETURN [r IN relationships(p) | r.basis], [r IN relationships(p) | type(r)], x.key
MATCH p = (:Typhoon)-[:INDUCES*]->(x) WHERE all(r IN relationships(p) WHERE r.basis = 'stated') RETURN x.key
MATCH p = (:Typhoon)-[:INDUCES*]->(x) WHERE none(n IN nodes(p) WHERE n:Gale) RETURN x.key
MATCH p = (:Typhoon)-[:INDUCES*]->(x) WHERE single(n IN nodes(p) WHERE n.sources < 8) RETURN x.key
MATCH p = (:Typhoon)-[:INDUCES*]->(x) RETURN x.key, reduce(c = 1.0, r IN relationships(p) | c * r.confidence)
MATCH p = (:Typhoon)-[:INDUCES*]->(x) RETURN reduce(s = '', n IN nodes(p) | s + '>' + n.name)
MATCH p = (:Typhoon)-[:INDUCES*2]->(x) RETURN nodes(p), relationships(p)
MATCH p = (:Typhoon)-[:INDUCES*2]->(x) RETURN nodes(p)[1].name, last(nodes(p)).name
MATCH p = (:Typhoon)-[:INDUCES*2]->(x) UNWIND nodes(p) AS n RETURN n.name, count(*)
MATCH p = (:Typhoon)-[:INDUCES*]->(x) WITH p, x WHERE length(p) > 1 RETURN x.key, [n IN nodes(p) | n.type]
MATCH p = (a:Gale)-[:INDUCES]->(x)-[:LOCATED_IN]->(q) RETURN p, length(p), [n IN nodes(p) | n.name]
MATCH p = (x:PowerOutage)<-[:INDUCES*]-(:Typhoon) RETURN [n IN nodes(p) | n.name]
MATCH p = (x:PowerOutage)<-[:INDUCES*]-(:Typhoon) RETURN p
MATCH p = (:Typhoon)-[:INDUCES*]->(x)-[:PROMPTS]->(y) RETURN [n IN nodes(p) | n.name], length(p)
MATCH (:Typhoon)-[rs:INDUCES*2]->(x) RETURN x.key, size(rs), [r IN rs | r.basis]
MATCH (:Typhoon)-[:INDUCES* {basis: 'stated'}]->(x) RETURN x.key
MATCH (e:Event)-[:LOCATED_IN]->(:Place)-[:WITHIN*0..]->(:Place {name: '广东省'}) RETURN e.key
MATCH (:Place {name: $place})<-[:WITHIN*0..3]-(p)<-[:LOCATED_IN]-(e:Event)-[:PART_OF]->(:Disaster {name: '山竹'}) RETURN e.key, p.name
MATCH (a:Gale)-[:INDUCES*1..2]-(x) RETURN x.key
MATCH (a:Gale)-[r]-(x) RETURN type(r), x.key, startNode(r).key, endNode(r).key
MATCH (a)-[:INDUCES]->(x)<-[:INDUCES]-(b) RETURN a.key, b.key
MATCH (a)-[:INDUCES]->(x), (b)-[:INDUCES]->(x) RETURN a.key, b.key
MATCH (a)-[:INDUCES]->(x) MATCH (b)-[:INDUCES]->(x) WHERE a <> b RETURN a.key, b.key
MATCH (a:Event)-[:INDUCES]->(b)-[:PART_OF]->(d) WITH a.type AS cause, b.type AS effect, count(DISTINCT d) AS storms MATCH (x:Disaster) RETURN cause, effect, storms, count(x) AS total
MATCH (doc:Document)-[:STATES]->(s:Statement)-[:CAUSE]->(:Gale), (s)-[:EFFECT]->(:PowerOutage) RETURN s.quote, doc.id
MATCH (e:Gale) RETURN e.name UNION MATCH (e:Rainstorm) RETURN e.name
MATCH (e:Hazard) RETURN e.type AS t UNION ALL MATCH (e:Rainstorm) RETURN e.type AS t
MATCH (e:Gale) RETURN e AS x UNION MATCH (p:Place) RETURN p AS x
MATCH (e:Hazard) RETURN e.name AS n ORDER BY e.sources DESC LIMIT 1 UNION MATCH (e:Impact) RETURN e.name AS n ORDER BY e.sources DESC LIMIT 1
UNWIND $types AS t MATCH (e:Event {type: t}) RETURN t, count(e)
UNWIND $types AS t OPTIONAL MATCH (e:Event) WHERE e.type = t RETURN t, count(e)
UNWIND [3, 1, null, 2] AS x RETURN x ORDER BY x DESC
UNWIND range(1, 3) AS i RETURN i, [1, 2, 3][i], [1, 2, 3][-1], [1, 2, 3][1..], [1] + [i], i IN [1, null]
WITH [1, 2, 3] AS l RETURN head(l), last(l), tail(l), reverse(l), size(l), isEmpty(l), [x IN l WHERE x > 1 | x * 2]
WITH {a: 1, b: {c: '雨'}} AS m RETURN m.a, m.b.c, m.z, keys(m), m
MATCH (e:Gale)-[r:LOCATED_IN]->(p) RETURN *
MATCH (e:Gale)-[:LOCATED_IN]->(p) WITH *, e.sources AS n RETURN p.name, n
MATCH (e:Event) RETURN e.name + '(' + toString(e.sources) + ')', e.name + e.sources, e.name + e.phase
MATCH (e:Event) WHERE e.start_time >= localdatetime('2018-09-17T00:00:00') RETURN e.key
MATCH (e:Event) WHERE e.start_time = localdatetime('2018-09-16T17:00') RETURN e.key
MATCH (e:Event) WHERE e.start_time <= localdatetime('2018-09-17') RETURN e.key
MATCH (e:Event) WHERE e.start_time <= localdatetime({year: 2018, month: 9, day: 17}) RETURN e.key
MATCH (e:Event) WHERE e.start_time >= $when RETURN e.key
MATCH (e:Event {start_time: $when}) RETURN e.key, $when
MATCH (e:Event) WHERE e.start_time >= localdatetime($day) RETURN e.key
MATCH (e:Event) WHERE date(e.start_time) = date('2018-09-16') RETURN e.key
MATCH (e:Event) WHERE toString(e.start_time) STARTS WITH '2018-09-16' RETURN toString(e.start_time)
MATCH (e:Event) RETURN date(e.start_time) AS day, count(*) AS n ORDER BY day
MATCH (e:Event) RETURN e.start_time.year, e.start_time.month, e.start_time.day, e.start_time.hour, e.start_time.minute
MATCH (e:Event) WITH e.start_time AS t RETURN t.year, t.hour, t.dayOfWeek
MATCH (e:Event) RETURN min(e.start_time), max(e.start_time)
MATCH (a)-[:INDUCES]->(b) WHERE a.start_time < b.start_time RETURN a.key, b.key
MATCH (a)-[:INDUCES]->(b) RETURN duration.inSeconds(a.start_time, b.start_time).seconds / 3600.0
MATCH (a)-[:INDUCES]->(b) RETURN duration.inSeconds(b.start_time, a.start_time).hours, duration.inDays(a.start_time, b.start_time).days
MATCH (w:Warning)-[:PART_OF]->(d)<-[:PART_OF]-(i:Impact) WITH d, min(w.start_time) AS a, min(i.start_time) AS b RETURN d.name, duration.inSeconds(a, b).seconds / 3600.0 AS hours
MATCH (a)-[:INDUCES]->(b) RETURN avg(duration.inSeconds(a.start_time, b.start_time).seconds)
MATCH (a)-[:INDUCES]->(b) WHERE b.start_time <= a.start_time + duration({hours: 7}) RETURN a.key, b.key
MATCH (e:Event) RETURN e.start_time + duration('P1D'), e.start_time - duration({hours: 3})
MATCH (p:Place) RETURN point.distance(point({longitude: p.lon, latitude: p.lat}), point({longitude: 113.0, latitude: 22.0}))
MATCH (p:Place) WHERE p.lon > 113 AND p.lat < 23 RETURN p.name, p.lon, p.lat
MATCH (end:Event)<-[:INDUCES]-(start) RETURN start.name AS from, end.name AS to, end.sources AS count, 1 AS order, 2 AS `it's "so"`
MATCH (e:Event) WHERE NOT e.phase IN [] RETURN count(*)
MATCH (e:Event) RETURN 2 AS two, e.type, count(*)
MATCH (e:Event) WITH 1 AS one, e.type AS t WITH one, count(t) AS n RETURN one, n
MATCH (e:Event) RETURN e.key ORDER BY 1, e.key DESC LIMIT 2
MATCH (e:Event) WHERE EXISTS { ({name: '暴雨'})-[:INDUCES|REPORTS]->(e) } = false RETURN e.key
RETURN toString(25000000.0), toString(0.00012), 1.5e7 + '元', round(2.675, 2), -7 % 3, 0.1 + 0.2, 4295000000000001 + 1
UNWIND $rows AS row MATCH (e:Event) WHERE e.type = row.type AND e.sources >= row.least RETURN row, e.key
MATCH (e:Event) WITH e ORDER BY e.start_time RETURN collect(e.start_time)[0], last(collect(e.start_time))
MATCH (e:Event) WITH e.name AS e RETURN e ORDER BY e
MATCH (e:Event) RETURN e.sources * 2 AS sources ORDER BY sources + e.sources, e.key
MATCH (e:Event) WITH e.type AS t, e.sources AS n ORDER BY n DESC, t LIMIT 4 WHERE n < 30 RETURN t
MATCH (e:Event) WITH e.type AS t WHERE e.sources > 9 RETURN t
MATCH (e:Event) RETURN sum(DISTINCT e.sources), avg(DISTINCT e.sources), count(DISTINCT labels(e))
MATCH (e:Event) WITH collect(e.sources) AS l RETURN reduce(s = 0, x IN l | s + x), size(reduce(a = [], x IN l | CASE WHEN x IN a THEN a ELSE a + x END))
MATCH (e:Event) RETURN reduce(s = '', x IN labels(e) | s + '/' + x), reduce(s = 0, x IN [] | s + 1), [x IN null | x]
MATCH p = (:Typhoon)-[:INDUCES*]->(:PowerOutage) RETURN [n IN nodes(p) | n.name] AS chain ORDER BY chain
MATCH p = (:Typhoon)-[:INDUCES*]->(x) RETURN [i IN range(0, length(p) - 1) | nodes(p)[i].name + '>' + relationships(p)[i].basis]
MATCH p = (:Typhoon)-[:INDUCES*]->(x) UNWIND relationships(p) AS r MATCH (a)-[r]->(b) RETURN DISTINCT a.key, b.key
MATCH p = (:Typhoon)-[:INDUCES*]->(x) RETURN x.key, min(length(p))
MATCH p = (a:Gale) RETURN p, length(p)
MATCH (a)-[:INDUCES*]->(a) RETURN count(*)
MATCH (a:Gale)-[:INDUCES*3..4]-(a) RETURN count(*)
MATCH (a:Gale), (b:Rescue) RETURN a.key, b.key, a = b
MATCH (a:Gale)--(b)<--(c:Document) RETURN b.key, c.key
MATCH (e:Event) WHERE e.level = 'red' OR e.fatalities > 10 RETURN e.key
MATCH (e:Event) RETURN e.key, coalesce(e.start_time, e.first_reported) AS t ORDER BY t DESC, e.key
MATCH (e:Event) RETURN coalesce(toString(e.start_time), '未知'), coalesce(e.fatalities, '无')
MATCH (e:Event) WHERE e.start_time IN [$when] RETURN e.key
MATCH (e:Event) WHERE e.start_time IS NOT NULL RETURN localdatetime.truncate('day', e.start_time), date.truncate('month', e.start_time), e.start_time.week
MATCH (d:Document) WHERE d.text =~ '\\d+' OR d.text =~ '\\[泪\\].*' RETURN d.row
MATCH (d:Document) WHERE d.text = '[1, 2]' OR d.text = '' OR d.text IN ['{"a": 1}'] RETURN d.row
MATCH (d:Document) WHERE d.text CONTAINS '' RETURN count(*)
MATCH (d:Document) RETURN toInteger(d.text), toFloat(d.text), d.text > '1', split(d.text, ',')
MATCH (d:Document) WITH d.text AS t, count(*) AS n WITH collect([t, n]) AS l UNWIND l AS x RETURN x[0], x[1]
MATCH (f:Figure) WITH collect(f.latest) AS l RETURN true IN l, all(x IN l WHERE x), size([x IN l WHERE NOT x])
MATCH (f:Figure) UNWIND [f.value > 2, null] AS b RETURN b, NOT b, toString(b), b = true
MATCH (f:Figure) RETURN f.value ORDER BY f.latest DESC
MATCH (e:Event) WHERE NOT exists((e)-->(:Place)) RETURN e.key // no place
MATCH (e:Event) RETURN e.key AS `set`, e.load AS load, 'LOAD CSV; CREATE (n)' AS text, {delete: 1, call: 2} AS m ORDER BY load, `set`;
MATCH (e:Event) RETURN collect(DISTINCT labels(e)[0]), count(*) ORDER BY count(*)
MATCH (e:Event) RETURN labels(e), count(*) ORDER BY labels(e)
MATCH (e:Event) RETURN DISTINCT labels(e) ORDER BY labels(e)
MATCH (e:Event)-[:PART_OF]->(d) RETURN d.name, labels(d) + [toString(count(e))], d
MATCH (e:Gale) RETURN size(keys(e)), 'a\\u0041\'', "\u4e2d\ud83c\udf00"
MATCH (e:Event) OPTIONAL MATCH (e)-[:PROMPTS]->(r), (r)-[:LOCATED_IN]->(p) RETURN e.key, r {.name}, p.name, keys(r)
MATCH (e:Event) OPTIONAL MATCH (e)-[:PROMPTS]->(r) MATCH (r)-[:LOCATED_IN]->(p) RETURN e.key, p.name
MATCH (e:Nothing) WITH count(e) AS n OPTIONAL MATCH (g:Gale) RETURN n, g.name
MATCH (e:Event) WHERE e.sources > 8 WITH collect(e) AS big MATCH (a)-[:INDUCES]->(b) WHERE a IN big AND NOT b IN big RETURN a.key, b.key
MATCH (e:Event) RETURN e.key, [n IN [e] WHERE n:Gale|Rescue | n.name], [n IN [e] WHERE n:Gale|n.name]
MATCH (e:Event) RETURN e.key, CASE WHEN e.sources > 9 THEN [e.name] ELSE [] END + ['x']
MATCH (e:Event) RETURN count(e) AS n, [x IN collect(e) WHERE x:Rescue | x.name], any(x IN collect(e.sources) WHERE x > 30)
MATCH (e:Gale) RETURN e {.name, n: e.sources + 1}, e.name || '!'
MATCH (a)-[:INDUCES]->(b) WITH duration.inSeconds(a.start_time, b.start_time) AS lag RETURN lag.hours, lag.minutes

// A map projection with no alias takes its variable's name
MATCH (e:Event) RETURN e {.name, .key} ORDER BY e.key
MATCH (e:Event) WITH e {.key} RETURN e.key AS key ORDER BY key
MATCH (e:Gale) RETURN COUNT { (e)-->() }

// Loops and patterns inside others
RETURN [x IN [1, 2] | [y IN [2, 3] WHERE y > x | x + y]], reduce(s = 0, x IN [[1, 2], [3]] | s + reduce(t = 0, y IN x | t + y))
MATCH (e:Event) RETURN e.key, [x IN [1, 2] | e.sources], [x IN [e] | COUNT { (x)-[:INDUCES]->() }]
MATCH (e:Event) OPTIONAL MATCH (e)-[:INDUCES]->(x) WHERE COUNT { (x)-[:INDUCES]->() } > 1 RETURN e.key, x.key
MATCH (e:Event) OPTIONAL MATCH p = (e)-[:INDUCES*2]->(:Trapped) RETURN e.key, p, length(p)
MATCH (e:Event) OPTIONAL MATCH (e)-[:INDUCES]->(x) OPTIONAL MATCH (x)-[:INDUCES*0..]->(y) RETURN e.key, x.key, y.key
MATCH (e:Event) OPTIONAL MATCH (e)-[:INDUCES]->(x) MATCH (x)-[:INDUCES*0..]->(y) RETURN e.key, y.key
MATCH (e:Event) OPTIONAL MATCH (e)-[:INDUCES]->(x) RETURN e.key, x:Impact, x:Nothing, EXISTS { (x) }
MATCH (a:Typhoon)-[:INDUCES*]->(x)<-[:INDUCES*]-(a) RETURN x.key
MATCH (a:Gale)-[:INDUCES]-(b)-[:INDUCES*0..2]-(c) RETURN b.key, c.key
MATCH (a:Gale)-[r]->(b) OPTIONAL MATCH (a)-[r:INDUCES]->(b) RETURN b.key, type(r)
MATCH (a:Gale)-[r]->(b) WITH r RETURN r.basis, startNode(r).name, endNode(r):Place
MATCH (a:Event), (b:Event) WHERE a.start_time = b.end_time OR a.sources = b.sources RETURN count(*)
MATCH (a:Impact) MATCH (b:Event {sources: a.sources}) RETURN a.key, b.key, b.sources
MATCH (a:Impact) RETURN a.key, COUNT { (b:Event {type: a.type}) }
MATCH (e:Event) WHERE e.key IN ['gale', 'rain', 3] OR e.key = 3 RETURN e.key

// Nulls, mixed types and lists of lists
RETURN all(x IN [1, null] WHERE x > 0), any(x IN [0, null] WHERE x > 0), none(x IN [1, null] WHERE x > 0), single(x IN [1, null] WHERE x > 0)
RETURN all(x IN [] WHERE x > 0), any(x IN $nothing WHERE x > 0), 1 IN $nothing, null IN [], null IN [1], reduce(s = 0, x IN $nothing | s + x)
MATCH (e:Gale) RETURN e.name > e.sources, e.sources < e.name, e.name = e.sources, true > false, true XOR null
UNWIND [10, '雨', 9, 'a', null, -1.5] AS x RETURN x ORDER BY x
MATCH (e:Event) WITH e ORDER BY e.key RETURN collect(DISTINCT [e.type, e.phase]), collect(DISTINCT {t: [e.type]})
MATCH (d:Document) WITH [d.text] AS l RETURN head(l), last(l), l[0], [x IN l | [x]], reduce(s = '', x IN l | s + x), head([l]), l IN [['12']]
WITH [[1, 2], []] AS l UNWIND l AS x RETURN x, size(x), head(x), last(x), x = [1, 2]
RETURN [0.1 + 0.2, 1e300, 1.0, 9007199254740993], head([0.1 + 0.2]) = 0.1 + 0.2
MATCH (e:Event) WHERE e.水深 IS NOT NULL RETURN e.`a"b.c`, e.`水深`
MATCH (e:Event) RETURN e.key LIMIT 0
MATCH (e:Nothing) RETURN stDev(e.sources), percentileCont(e.sources, 0.5), count(*)
RETURN toInteger(' 3'), toFloat(' 3'), toFloat('1_0'), [[1]] + [[2]], [[1]] + []

// A loop's variable that hides a grouping key
UNWIND [1, 2] AS x RETURN x, [x IN collect(x + 10) | x], reduce(s = 0, x IN collect(x + 10) | s + x)
MATCH (e:Gale) RETURN e.type, [e IN collect({type: 'other'}) | e.type]

// Types, weeks and scripts
MATCH (e:Event) OPTIONAL MATCH (e)-[r]->() WHERE r:INDUCES|PROMPTS RETURN e.key, r:INDUCES, NOT r:PROMPTS
RETURN date.truncate('week', date('2018-09-16')), localdatetime.truncate('week', localdatetime('2018-09-17T08:00'))
RETURN '台风' =~ '\\p{IsHan}+', 'a台' =~ '[\\p{L}]+', '台' =~ '\\P{IsHan}', '台' =~ '\\w'
