-- A saved script may be run long after it was made, and must not put its functions over those of a later release.
do $$
declare
    _expected constant text := nullif(current_setting('memdb.from_revision'), '');
    _installed text;
begin
    if to_regclass('memdb.alembic_version') is not null then
        select v.version_num into _installed from memdb.alembic_version v;
    end if;
    if _installed is distinct from _expected then
        raise exception 'this script is for a database with %, and this one has %',
            coalesce('revision ' || _expected, 'no memdb'), coalesce('revision ' || _installed, 'no memdb')
            using errcode = 'MD010',
                  hint = format('Make another with `memdb migrate --sql%s`.', ' --from ' || _installed);
    end if;
end
$$;
