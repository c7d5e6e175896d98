create table memdb.grants (
    role  regrole not null,
    scope text collate "C",  -- null for all
    level text not null,
    constraint one_level_each unique nulls not distinct (scope, role)
);
comment on table memdb.grants is 'Which role has which level of access to which scope. Change it through memdb.grant_access.';
