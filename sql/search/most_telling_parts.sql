-- A long query keeps 32 of its terms, the rarest in this scope, and up to 8 of its needles, the longest. So it costs no more
-- than a few short ones. Terms that no card holds keep their share of the 32, or any long query would seem answered.
create or replace function memdb._most_telling_parts(visibility memdb._visibility, parts memdb._query_part[])
returns memdb._query_part[]
language plpgsql stable set enable_sort = off as $$
declare
    _most_terms constant integer := 32;
    _most_needles constant integer := case when cardinality(parts) > 200 then 4 else 8 end;
    _stride constant integer := 1 + cardinality(parts) / 600;  -- Of very many words, a sample is enough to choose from.
begin
    return array(
        with sorted as materialized (
            select n, memdb._is_posted(parts[n]) as is_posted, parts[n].pattern from generate_subscripts(parts, 1) n
            where n % _stride = 0 or parts[n].role <> 'word'
        ), counted as (
            select s.*, (
                select count(*) from (
                    select from (
                        select * from memdb.postings b where memdb._block_matches(visibility, row(b.*), s.pattern) order by b.is_live
                    ) b, memdb._visible_postings(visibility, row(b.*)) p
                    where s.is_posted and (select count(*) > _most_terms from sorted s where s.is_posted) limit 20
                ) held
            ) as cards
            from sorted s offset 0
        )
        select parts[n]
        from (
            select c.n, c.is_posted, c.pattern, row_number() over (alike order by c.cards, length(c.pattern) desc, c.n) as place,
                   count(*) over alike / count(*) over (partition by c.is_posted)::float as share
            from counted c
            window alike as (partition by c.is_posted, c.cards = 0)
        ) ranked
        where place <= case when is_posted then ceil(share * _most_terms) else _most_needles end
          and (is_posted or length(pattern) > 1 or place <= 2 and (select count(*) < 8 from sorted s where s.is_posted))  -- No index finds a lone character.
        order by n
    );
end
$$;
