create or replace view memdb.current_cards with (security_invoker) as
select e.id, l.scope collate "default" as scope, e.key, e.text, e.value, e.valid_from, e.valid_until, e.recorded_at,
       e.kind, e.tags, e.metadata, e.importance, e.thread, e.sources
from memdb.locks l, memdb.effective(l.scope) e;

comment on view memdb.current_cards is 'The cards that hold now, in every scope that the caller may read.';
