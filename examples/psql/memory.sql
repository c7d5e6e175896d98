-- Write, search, abstain and read the past, with nothing but SQL:
--   psql "$MEMDB_URL" -qAt -f memory.sql
\set ON_ERROR_STOP on

-- Versions of one fact share a key. \gset keeps a result in a variable.
select memdb.remember('psql-example', 'Anna lives in Porto', key => 'anna/city', valid_from => '2020-01-01') as porto \gset
select memdb.remember('psql-example', 'Anna lives in Lisbon', key => 'anna/city', valid_from => '2023-05-01') as lisbon \gset

select 'Now: ' || text from memdb.search('psql-example', 'Where does Anna live?', k => 1);
select 'In 2021: ' || text from memdb.search('psql-example', 'Where does Anna live?', k => 1, as_of => '2021-01-01');

-- Any event's id is a pin: what the store knew then, whatever was written later.
select 'Known at first: ' || text from memdb.get('psql-example', 'anna/city', as_of => now(), max_event_id => :porto);

-- search never abstains. An answer is a hit whose evidence reaches the scope's threshold.
select question || ' ' || coalesce((
    select text from memdb.search('psql-example', question)
    where evidence >= memdb.threshold('psql-example') order by score desc limit 1
), 'I do not know')
from unnest(array['Where does Anna live?', 'Where does Boris live?']) question;
