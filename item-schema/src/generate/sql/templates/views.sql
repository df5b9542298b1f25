-- A view for each module, with a row for each item that has it. Older entries are migrated as they
-- are read. A value that cannot be read is NULL.

SET client_encoding = 'UTF8';
BEGIN;

${readers}${invalid}
${rules}
-- Replaces a view in place if its columns allow, so that what depends on it stays. Otherwise it
-- makes the view anew, and fails rather than drop anything else. Either way the view keeps its
-- owner, its grants and each option except `security_invoker`.
CREATE PROCEDURE ${schema}items_define_view(name text, docs text, query text)
LANGUAGE plpgsql AS $$
DECLARE
    existing pg_class := (
        SELECT class FROM pg_class AS class WHERE oid = to_regclass(name) AND relnamespace = ${own_schema}
    );
    options text[] := ARRAY(
        SELECT own FROM unnest(existing.reloptions) AS own WHERE NOT starts_with(own, 'security_invoker=')
    ) || text 'security_invoker=${is_invoker}';
    definition text;
    grants text[];
    command text;
BEGIN
    IF existing.oid IS NOT NULL AND strpos(coalesce(obj_description(existing.oid, 'pg_class'), ''), ${mark}) = 0 THEN
        RAISE EXCEPTION '% was not generated, and is in the way; rename it', name;
    END IF;
    definition := concat(name, ' WITH (', array_to_string(options, ', '), ') AS ', query);

    BEGIN
        EXECUTE 'CREATE OR REPLACE VIEW ' || definition;
    EXCEPTION WHEN invalid_table_definition THEN
        grants := ARRAY(
            SELECT format(
                'GRANT %s ON %s TO %s%s', privilege_type, name,
                CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END
            )
            FROM aclexplode(existing.relacl)
        );
        EXECUTE format('DROP VIEW %s', name);
        EXECUTE 'CREATE VIEW ' || definition;
        EXECUTE format('ALTER VIEW %s OWNER TO %s', name, existing.relowner::regrole);
        FOREACH command IN ARRAY grants LOOP
            EXECUTE command;
        END LOOP;
    END;
    EXECUTE format('COMMENT ON VIEW %s IS %L', name, docs);
END
$$;

-- Drops the views of modules that are gone.
DO $$
DECLARE
    stale regclass;
BEGIN
    FOR stale IN
        SELECT oid FROM pg_class
        WHERE relkind = 'v'
            AND relnamespace = ${own_schema}
            AND strpos(obj_description(oid, 'pg_class'), ${mark}) > 0
            AND relname::text <> ALL (${names})
    LOOP
        EXECUTE format('DROP VIEW %s', stale);
    END LOOP;
END
$$;

CALL ${schema}items_define_view(${remaining_view}, 'The rows that items_migrate() would rewrite. ' || ${mark}, $$
    SELECT item.${key} FROM ${table} AS item
    WHERE ${schema}items_migrated(item.${column}) IS NOT NULL
$$);

CALL ${schema}items_define_view(${stuck_view}, 'The entries that SQL cannot make current, and why. ' || ${mark}, $$
    SELECT item.${key}, obstacle.*
    FROM ${table} AS item, ${schema}items_obstacles(item.${column}) AS obstacle (${stuck_columns})
$$);

CALL ${schema}items_define_view(${versions_view}, 'How many entries are stored under each name, at each version. ' || ${mark}, $$
    SELECT
        ${schema}items_entry_name(entry.value) AS module,
        ${schema}items_integer(to_jsonb(${schema}items_entry_version(entry.value)), 1, 4294967295)::bigint AS version,
        count(*) AS entries
    FROM ${table} AS item, jsonb_array_elements(${schema}items_only(item.${column}, 'array')) AS entry (value)
    GROUP BY 1, 2
$$);

CALL ${schema}items_define_view(${violations_view}, 'The rules that each item breaks, but for those on an occasion or on the item as it was stored. ' || ${mark}, $$
    SELECT item.${key}, failed.*
    FROM ${table} AS item, ${schema}items_failed_rules(item.${column}, NULL, NULL) AS failed (${violation_columns})
$$);

CALL ${schema}items_define_view(${invalid_view}, 'The entries that are invalid as they are stored, and why. ' || ${mark}, $$
    SELECT item.${key}, invalid.*
    FROM ${table} AS item, ${schema}items_invalid_entries(item.${column}) AS invalid (${stuck_columns})
$$);

${views}DROP PROCEDURE ${schema}items_define_view;

${drop_stale}
COMMIT;
