-- One installer at a time. A transaction's lock cannot be stranded behind a pooler.
select pg_catalog.pg_advisory_xact_lock(x'6d656d6462'::bigint);  -- "memdb"
