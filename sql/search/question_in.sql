-- The short question that ends or opens a long pasted text, if there is one.
create or replace function memdb._question_in(query text) returns text
language plpgsql immutable as $$
declare
    _end constant text := btrim(right(rtrim(query, E' \t\r\n'), 300));
begin
    if length(query) <= 400 then
        return null;
    end if;
    return btrim(coalesce(
        substring(_end from '(?:\n|[.!?:] )((?:[^\n.!?:]|[.:]\S)+\?)$'),
        substring(ltrim(query, E' \t\r\n') from '^([^\n?]{3,200}\?)\s'),
        -- People also leave out the question mark.
        substring(_end from '\n\s*([^\n]{3,200})$')
    ));
end
$$;
