-- Numbers that can be typed in several ways, each with its bare digits: 1,200 and 1 200, or (555) 010-4477.
-- A telephone number keeps its last ten digits, so that +7 916… and 8 916… are the same.
create or replace function memdb._spaced_numbers(text text) returns table (typed text, digits text)
language sql immutable rows 1 as $$
    select typed, digits
    from regexp_matches(text, $pattern$(?x)
          \d{4}-\d\d-\d\d\M                                              # a date, which is passed over
        | ( \m\d{1,3} (?:[,'\ \u00A0\u2009\u202F]\d{3})+ \M              # thousands
          | \m\d{3}\.\d{3}\.\d{4}\M )
        | ( \+?\(?\m\d{1,4} (?:(?:[\ \u00A0-]|\ ?\(|\)[\ -]?)\d{2,8}){1,6} \M | \+?\m\d{11,13}\M )
    $pattern$, 'g') m,
    coalesce(m[1], m[2]) typed,
    translate(typed, U&'+(),.''- \00A0\2009\202F', '') bare,
    lateral (
        select case
            when m[2] is not null and (typed like '+%' or length(bare) = 11 and left(bare, 1) in ('0', '1', '7', '8')) then right(bare, 10)
            else bare
        end
    ) d (digits)
    -- Not a span of years, nor a date and its hour.
    where digits <> typed and (m[1] is not null or (length(bare) = 7 or length(bare) >= 9) and typed not like '____-__-__ %')
$$;
