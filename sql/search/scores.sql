-- Here and in the channels, one branch of a CASE is cast to float: as numeric, each row would convert through text.

-- So that the order of addition cannot break a tie.
create or replace function memdb._rounded(score double precision) returns double precision
language sql immutable as $$
    select round(1e9 * score) / 1e9
$$;

-- How much more a match counts when it dates from the time that the question names.
create or replace function memdb._timeliness(valid_from timestamptz, favoured tstzrange) returns double precision
language sql immutable as $$
    select case when valid_from <@ favoured then 3 else 1::float end
$$;

-- One column of memdb._signal_weights. Called with constants, it is worked out once for a plan.
create or replace function memdb._weights(stage text, purpose text) returns vector
language plpgsql immutable as $$
begin
    return (
        select array_agg(case purpose when 'rank' then w.rank when 'rank_in_chat' then w.rank_in_chat else w.evidence end order by w.ordinality)
        from memdb._signal_weights() with ordinality w where w.stage = _weights.stage
    )::vector;
end
$$;

create or replace function memdb._weighted_sum(signals real[], stage text, purpose text) returns double precision
language sql immutable as $$
    select inner_product(signals::vector, memdb._weights(stage, purpose))
$$;

-- With weights that pass from those for rank into those for rank_in_chat. Rounded, so that equal cards tie.
create or replace function memdb._blended_sum(signals real[], stage text, chat_share double precision) returns double precision
language sql immutable as $$
    select round(1e4 * case chat_share
        when 0 then memdb._weighted_sum(signals, stage, 'rank')
        when 1 then memdb._weighted_sum(signals, stage, 'rank_in_chat')
        else memdb._weighted_sum(signals, stage, 'rank') * (1 - chat_share) + memdb._weighted_sum(signals, stage, 'rank_in_chat') * chat_share
    end) / 1e4
$$;
