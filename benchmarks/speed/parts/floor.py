"""What each step of ranking costs and finds on LoCoMo, from the leanest statement that memdb's tables allow."""

from benchmarks import datasets, harness
from benchmarks.speed import wire
from benchmarks.speed.bench import Bench
from benchmarks.speed.databases import vacuum
from benchmarks.speed.memories import Precomputed, spoken
from benchmarks.speed.parts import locomo
from benchmarks.speed.timing import LATENCY_HEADER, Search, compare, times
from benchmarks.speed.vectors import K

# These statements know nothing of versions, access, names, dates or abstention, so each is a lower bound on its step.
# The subquery casts the vector once; a generic plan would cast it for every row.
_NEAREST = """
    select card_id, rank() over (order by distance) as place from (
        select card_id, embedding <#> (select %(vector)b::vector::halfvec) as distance from memdb.vectors
        where scope = %(scope)s and is_live and place = 'waiting' order by 2 limit 50
    ) scanned
"""
_BEST_BY_WORDS = """
    select card_id, rank() over (order by sum(score) desc) as place from (
        select p.card_id,
               ln(%(turns)s / (0.5::float + count(*) over (partition by b.term)))
                   * memdb._saturation(p.occurrences, p.card_length / avg(p.card_length::float) over ()) as score
        from memdb.postings b, memdb._postings_in(row(b.*)) p
        where b.scope = %(scope)s and b.term = any (memdb._term_array(memdb._normalize(%(question)s)))
    ) matches
    group by card_id order by 2 limit 50
"""
_FUSED = f"""
    select card_id, 0.35 / (10 + place::float) as score from ({_NEAREST}) by_vector
    union all
    select card_id, 0.65 / (10 + place::float) from ({_BEST_BY_WORDS}) by_words
"""
# A conversation's ids are consecutive here, which stands for neighbours worked out at write time.
_WITH_NEIGHBOURS = f"""
    select card_id + step as card_id, share * score as score
    from ({_FUSED}) fused, (values (0, 1::float), (-1, 0.3), (1, 0.3), (-2, 0.2), (2, 0.2)) near (step, share)
"""
_CARDS = f"""
    select c.id, c.text
    from (select card_id, sum(score) as score from ({{scored}}) scored group by card_id order by 2 desc limit {K}) best,
    lateral (select id, text from memdb.cards where scope = %(scope)s and id = best.card_id limit 1) c
    order by best.score desc
"""
_POSITIONS = "select id, row_number() over (partition by scope order by id) - 1 from memdb.cards"
_FIND_PGVECTOR = """
    select set_config('search_path', extnamespace::regnamespace::text, false) from pg_extension where extname = 'vector'
"""
STATEMENTS = {
    "One statement: an exact scan": _CARDS.format(scored=f"select card_id, -place as score from ({_NEAREST}) nearest"),
    "… fused with BM25": _CARDS.format(scored=_FUSED),
    "… and with each turn's neighbours": _CARDS.format(scored=_WITH_NEIGHBOURS),
    "`memdb.search`, in SQL": "select id, text from memdb.search(%(scope)s, %(question)s, %(vector)b::vector::real[])",
}


def run(bench: Bench) -> None:
    corpora = datasets.locomo(bench.data)[: bench.conversations]
    scopes = {f"conversation-{number:02}": corpus for number, corpus in enumerate(corpora)}
    questions = [(scope, question) for scope, corpus in scopes.items() for question in corpus.questions]
    texts = [spoken(turn) for corpus in corpora for turn in corpus.cards]
    embedder = Precomputed(texts + [question.text for _, question in questions])
    parameters = [
        {
            "scope": scope,
            "turns": len(scopes[scope].cards),
            "question": question.text,
            "vector": wire.as_pgvector(embedder.embed_query(question.text)),
        }
        for scope, question in questions
    ]

    with locomo.empty_memories(bench, embedder) as (memories, addresses), wire.connect(addresses[locomo.MEMDB]) as sql:
        for name, memory in memories.items():
            for scope, corpus in scopes.items():
                memory.write(scope, corpus.cards)
            vacuum(addresses[name])
        sql.execute(_FIND_PGVECTOR)
        sql.execute("set plan_cache_mode = force_generic_plan")
        positions: dict[int, int] = dict(sql.execute(_POSITIONS).fetchall())
        wanted = [question.ids for _, question in questions]

        def search(statement: str) -> Search:
            def ask(number: int) -> list[int]:
                return [positions[card_id] for card_id in wire.fetch_ids(sql, statement, parameters[number])]

            return Search(ask, exact=wanted, wanted=wanted)

        searches = {name: search(statement) for name, statement in STATEMENTS.items()}
        scores = compare(searches | {name: locomo.search(memory, questions) for name, memory in memories.items()})

    peers = [scores[name].timings.p50 for name in (locomo.LANGGRAPH, locomo.MEM0)]
    harness.print_table(
        ["Search", *LATENCY_HEADER, "Evidence recall@10", "p50 against LangGraph's", "p50 against mem0's"],
        (
            [name, *score.timings.cells(), score.wanted_found, *(times(score.timings.p50, peer) for peer in peers)]
            for name, score in scores.items()
        ),
    )
