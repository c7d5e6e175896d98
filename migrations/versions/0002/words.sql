-- A word of a query may be held in other forms. In a block, since Citus would send its workers the whole script.
do $$
begin
    alter type memdb._query_part
        add attribute name text,                  -- of a name: the word itself, before stemming
        add attribute variants text[],            -- other terms of the scope that stand for this one
        add attribute likeness double precision;  -- how far a card with one of those holds the part
end
$$;
