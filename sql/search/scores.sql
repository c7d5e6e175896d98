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
