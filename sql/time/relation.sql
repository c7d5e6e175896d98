-- How the period asked about lies to the time named: 'before' it, 'through' its end, 'since' its start, or null for in it.
create or replace function memdb._relation(lead text, tail text) returns text
language plpgsql immutable as $$
declare
    -- "before 3 March" and "before the deploy on 3 March", but not "before tax in 2024".
    _match constant text[] := regexp_match(lead, $pattern$(?x)
          \m (before|until|till|prior\sto|after|since) (?: \sthe | \s(?:the|my|our|we|i) (?:\s\S+){1,3} \s(?:on|in|of) )? \s$
        | \m (до|перед|после) (?:\s\S{3,}){0,2} \s$
    $pattern$);
    _word constant text := coalesce(_match[1], _match[2]);
begin
    return case
        when memdb._ends_in(replace(lead, ' the ', ' '), '{through,thru,by,by end of,until end of,up to,including,on or before,
            no later than,not later than,по,к,ко,до конца,не позже,не позднее}') then 'through'
        when _word in ('after', 'since', 'после') or memdb._ends_in(lead, '{с,со,с начала}')
            or memdb._ends_in(lead, '{from}') and memdb._spaced(tail) like any ('{"  onward%","  on  %"}') then 'since'
        when _word is null then null
        when memdb._says(tail, '{inclusive,included,включительно}') then 'through'
        else 'before'
    end;
end
$$;
